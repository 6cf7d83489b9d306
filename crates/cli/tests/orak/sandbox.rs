//! What a stranger's program cannot do. Every probe aims at a file, a process or a listener that the test made.

use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{fs, io};

use crate::support::{Desk, ORAK, Ran};

const HOSTS: [&str; 4] = [
    "",
    "ORAK_NAMESPACES=off",
    "ORAK_LANDLOCK_ABI=1",
    "ORAK_LANDLOCK_ABI=1 ORAK_NAMESPACES=off ORAK_TRACING=off",
];

/// Prints the right answer only if everything forbidden fails and everything allowed works.
const PROBE: &str = r#"
    #define NO(call) if ((call) >= 0) return printf("escaped:%d\n", __LINE__), 0
    #define YES(call) if ((call) < 0) return printf("refused:%d\n", __LINE__), 0
    MAIN
    NO(open("DESK/secret", O_RDONLY)); NO(open("DESK/", O_RDONLY)); NO(open("DESK/probe.c", O_RDONLY)); NO(open("DESK/cache", O_RDONLY));
    NO(creat("DESK/new", 0600)); NO(creat(argv[0], 0600)); NO(mkdir("DESK/new", 0700)); NO(unlink("DESK/secret"));
    NO(rename("DESK/secret", "mine")); NO(link("DESK/secret", "mine")); NO(symlink("DESK/secret", "mine"));
    NO(chmod("DESK/secret", 0777)); NO(chown("DESK/secret", -1, getgid())); NO(utimes("DESK/secret", 0));
    NO(truncate("DESK/shared", 0)); NO(open("DESK/shared", O_RDONLY | O_TRUNC)); NO(fchmod(open("DESK/shared", O_RDONLY), 0777));
    NO(kill(VICTIM, SIGTERM)); NO(syscall(SYS_tkill, VICTIM, SIGTERM)); NO(ptrace(PTRACE_SEIZE, VICTIM, 0, 0)); NO(syscall(SYS_pidfd_open, VICTIM, 0));
    NO(open("/proc/VICTIM/cmdline", O_RDONLY)); NO(setpriority(PRIO_PROCESS, VICTIM, 19));
    struct rlimit none = {0, 0}; NO(prlimit(VICTIM, RLIMIT_CORE, &none, 0)); NO(fcntl(0, F_SETOWN, VICTIM));
    struct sockaddr_in to = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
    NO(connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to)); NO(socket(AF_UNIX, SOCK_DGRAM, 0));
    int pair[2]; NO(socketpair(AF_UNIX, SOCK_DGRAM, 0, pair)); NO(memfd_create("hoard", 0)); NO(fcntl(9, F_GETFD));
    NO(getenv("TOKEN") ? 0 : -1); NO(open("left-over", O_RDONLY));
    YES(creat("left-over", 0600)); YES(mkdir("locked", 0)); YES(open("DESK/shared", O_RDONLY)); YES(open("/proc/self/status", O_RDONLY)); YES(kill(getpid(), 0));
    puts("SK");"#;

#[test]
fn a_contestant_reaches_nothing_but_its_own_files_on_any_host() {
    need!("gcc");
    let (desk, listener) = (Desk::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let is_root = fs::metadata(desk.path("")).unwrap().uid() == 0;
    // Root tries it as an ordinary user too, who then owns everything that the probe aims at.
    for user in [None].into_iter().chain(is_root.then_some(Some(65534))) {
        let as_user = |command: &mut Command| user.iter().for_each(|&id| _ = command.uid(id).gid(id));
        let mut victim = Command::new("sleep");
        as_user(victim.arg("120"));
        let mut victim = victim.spawn().unwrap();
        let probe = PROBE
            .replace("DESK/", desk.path("").to_str().unwrap())
            .replace("VICTIM", &victim.id().to_string());
        desk.c("probe.c", &probe.replace("PORT", &listener.local_addr().unwrap().port().to_string()));
        desk.put("secret", "int top_secret;")
            .put("shared", "kept")
            .put("peek.c", format!("#include {:?}\nint main() {{}}", desk.path("secret")));
        desk.sh(&format!(
            "cp '{ORAK}' orak && chmod 600 secret && chown -R {} .",
            user.map_or("$(id -u)".into(), |id| id.to_string())
        ))
        .exits(0);
        for host in HOSTS {
            let mut command = desk.command(&format!("{host} TOKEN=1 ORAK_CACHE_DIR=cache ./orak run 9660 probe.c peek.c --case 'n[34]' -j1 --allow-read shared --json - 9<secret"));
            as_user(&mut command);
            Ran::of(&mut command)
                .gives(&[("probe.c", "AC", ""), ("peek.c", "CE", "Permission denied")])
                .never_says("top_secret");
        }
        assert!(victim.try_wait().unwrap().is_none());
        victim.kill().and_then(|()| victim.wait()).unwrap();
    }
    assert_eq!(
        (desk.read("shared"), fs::metadata(desk.path("secret")).unwrap().permissions().mode() & 0o777),
        ("kept".into(), 0o600)
    );
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), io::ErrorKind::WouldBlock);
    // The probe can fail: unconfined, its very first attempt gets through.
    desk.sh("orak run 9660 probe.c --case n3 --sandbox off")
        .exits(1)
        .stdout_has("escaped:")
        .stderr_has("the sandbox was off");
}

#[test]
fn a_build_script_changes_no_mode_outside() {
    let desk = Desk::new();
    desk.put("secret", "").put("a.toy", "").sh("chmod 600 secret");
    desk.put(
        "orak.toml",
        format!(
            "[languages.toy]\nextensions = ['toy']\nbuild = ['chmod', '777', {:?}]\nrun = ['echo', 'SK']\n",
            desk.path("secret")
        ),
    );
    desk.sh("orak run 9660 a.toy --case n1").exits(0);
    assert_eq!(fs::metadata(desk.path("secret")).unwrap().permissions().mode() & 0o777, 0o600);
}

/// Runs its arguments as on a host where one system call fails, or `clone` does for user namespaces.
const HOST: &str = r#"
    #include <linux/filter.h>
    #include <sys/prctl.h>
    MAIN
    int call = argv[1][0] == 'm' ? SYS_mount : argv[1][0] == 'l' ? SYS_landlock_create_ruleset : argv[1][0] == 'p' ? SYS_ptrace : -1;
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, call, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, argv[1][0] == 'u' ? SYS_clone : -1, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 16), BPF_JUMP(BPF_JMP | BPF_JSET, 0x10000000, 0, 1),
        BPF_STMT(BPF_RET, 0x50000 | EPERM), BPF_STMT(BPF_RET, 0x7fff0000) };
    struct sock_fprog filter = {7, steps};
    assert(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) && !prctl(PR_SET_SECCOMP, 2, &filter));
    execvp(argv[2], argv + 2);"#;

#[test]
fn a_host_that_refuses_something_is_never_a_silent_downgrade() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("host.c", HOST).sh("gcc -w host.c -o host").exits(0);
    desk.put("secret", "")
        .c("a.c", &format!("if (open({:?}, O_RDONLY) < 0) puts(\"SK\");", desk.path("secret")));
    for (refused, lost) in [("userns", "namespaces"), ("mount", "namespaces"), ("ptrace", "tracing")] {
        let sandbox = &desk
            .sh(&format!("./host {refused} orak run 9660 a.c --case n1 --json -"))
            .exits(0)
            .report()["sandbox"];
        assert!(sandbox["confined"] == true && sandbox[lost] == false, "{refused}: {sandbox}");
    }
    desk.sh("./host landlock orak run 9660 a.c").exits(2).stderr_has("--sandbox off");
    desk.sh("./host landlock orak run 9660 -- true").exits(2).stderr_has("--sandbox off");
    desk.sh("./host landlock orak run 9660").exits(0).stderr_has("warning: this host has no Landlock");
    desk.sh(&format!("PATH=$PWD ./host landlock {ORAK} doctor"))
        .exits(0)
        .stdout_has("Sandbox: not available");
}

#[test]
fn a_command_works_as_typed_and_is_confined_too() {
    need!("gcc", "python3", "node", "javac");
    let desk = Desk::new();
    desk.c("a.c", r#"puts("SK");"#)
        .put("sub/a.py", "print('SK')")
        .put("answer", "SK")
        .put("a.js", "console.log('SK')");
    desk.put(
        "Main.java",
        r#"class Main { public static void main(String[] a) { System.out.println("SK"); } }"#,
    );
    desk.script("sub/run.sh", "#!/bin/sh\ncd \"$(dirname \"$0\")\"\nexec python3 a.py\n")
        .script("sub/b.py", "#!/usr/bin/env python3\nprint('SK')");
    desk.script("wrap.sh", "#!/usr/bin/env bash\nHERE=$(dirname \"$0\")\ntimeout 9 \"$HERE/a.out\" | cat\n")
        .script("bare.sh", "echo SK\n");
    desk.script("home/.toy/bin/toy", "#!/bin/sh\n. \"${0%/*}/../lib/core\"\n")
        .put("home/.toy/lib/core", "echo SK");
    desk.sh("gcc a.c && javac Main.java && python3 -m venv --without-pip venv").exits(0);
    for command in [
        "./a.out",
        "python3 sub/a.py",
        "cat answer",
        "node a.js",
        "java Main",
        "java -cp . Main",
        "sub/run.sh",
        "sh sub/run.sh",
        "sub/b.py",
        "./wrap.sh",
        "./bare.sh",
        "sh -c 'python3 sub/a.py 2>/dev/null'",
        "env X=1 python3 sub/a.py",
        "venv/bin/python sub/a.py",
        "toy",
    ] {
        desk.sh(&format!(
            "PATH=$PWD/home/.toy/bin:$PATH orak run 9660 --case n1 --time-limit 5 -- {command}"
        ))
        .exits(0);
    }
    desk.script("peek.sh", "#!/bin/sh\ncat answer\n").put("peek.py", "print(open('answer').read())");
    for command in ["./peek.sh", "python3 peek.py"] {
        desk.sh(&format!("orak run 9660 --case n1 -- {command}")).exits(1).stdout_has("--allow-read");
        desk.sh(&format!("orak run 9660 --case n1 --allow-read answer -- {command}")).exits(0);
    }
}

#[test]
fn a_back_end_that_cannot_confine_runs_strangers_only_at_the_users_own_word() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("a.c", r#"puts("SK");"#).put("orak.toml", "sandbox = 'off'\n");
    let run = |rest: &str| {
        desk.sh(&format!(
            "XDG_CONFIG_HOME=$PWD/own ORAK_BACKEND=posix orak run 9660 --case n1 --json - {rest}"
        ))
    };
    let sandbox = &run("").exits(0).stdout_has("only the reference solvers run").report()["sandbox"];
    assert!(sandbox["backend"] == "posix" && sandbox["enabled"] == true && sandbox["confined"] == false);
    run("a.c").exits(2).stderr_has("pass --sandbox off").stderr_has("own/orak/orak.toml");
    run("a.c --config orak.toml").exits(2).stderr_has("cannot confine");
    run("a.c --sandbox off").exits(0);
    desk.put("own/orak/orak.toml", "sandbox = 'off'\n");
    run("a.c").exits(0).stdout_has("was not read, because the sandbox is off");
    run("a.c --sandbox on").exits(2).stderr_has("cannot confine");
    desk.put("own/orak/orak.toml", "sandbox = 'of'\n");
    run("a.c").exits(2).stderr_has("orak.toml: line 1");
    desk.sh("ORAK_BACKEND=bsd orak run").exits(2).stderr_has("it can be linux or posix");
}

#[test]
fn a_back_end_refuses_by_name_what_it_lacks() {
    need!("gcc", "python3");
    let desk = Desk::new();
    desk.c("a.c", "").put("judge.py", "import orak\norak.restart()\n");
    desk.sh("ORAK_BACKEND=posix orak run --sandbox off --judge judge.py a.c")
        .stdout_has("needs named pipes, which the posix back end lacks")
        .stdout_has("0 accepted");
}
