//! A task's tree of groups, as scoring sees it.

use orak_model::scoring::{Scheme, ScoredGroup, ScoredPart};

use super::{Group, Member, Task};

impl Task {
    /// `None` for a pass-fail problem.
    pub fn scheme(&self) -> Option<Scheme> {
        Some(Scheme { objective: self.objective?, root: self.tests.scored() })
    }
}

impl Group {
    fn scored(&self) -> ScoredGroup {
        let mut parts = Vec::new();
        for member in &self.members {
            match (member, parts.last_mut()) {
                (Member::Test(test), Some(ScoredPart::Cases(names))) => names.push(test.name.clone()),
                (Member::Test(test), _) => parts.push(ScoredPart::Cases(vec![test.name.clone()])),
                (Member::Group(group), _) => parts.push(ScoredPart::Group(group.scored())),
            }
        }
        ScoredGroup { name: self.name.clone(), scoring: self.scoring.clone(), parts }
    }
}
