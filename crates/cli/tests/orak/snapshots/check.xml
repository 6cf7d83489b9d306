<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="orak" tests="89" skipped="0" failures="0" errors="0">
    <testsuite name="28697" tests="59" skipped="0" errors="0" failures="0">
        <properties>
            <property name="complete" value="true"/>
        </properties>
        <testcase name="fixtures/28697/accepted/at_random.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/accepted/evens_first.cpp" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/accepted/highest_odd.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/accepted/lowest_odd.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/accepted/odd_white_space.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/accepted/reads_to_the_end.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/idleness_limit_exceeded/never_flushes.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/idleness_limit_exceeded/omits_the_newline.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/idleness_limit_exceeded/waits_for_egg_1.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/output_limit_exceeded/blank_lines.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/rejected/prints_a_prompt.cpp" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/run_time_error/exits_with_3.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/time_limit_exceeded/spins_after_winning.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/always_first.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/answers_her_shout.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/counts_from_zero.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/egg_numbers_in_a_byte.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/either_view_will_do.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/first_when_divisible_by_4.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/follows_few_swaps.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/follows_many_swaps.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/gives_up_above_1000.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/ignores_swaps.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/last_block_of_384.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/leaves_out_the_last_egg.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/lower_case_shout.py" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/misses_basket_10000.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/never_shouts.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/no_wrap_around.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/one_neighbour_will_do.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/only_checks_left.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/only_checks_right.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/only_sees_triples.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/overlooks_basket_8192.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/pads_with_zeros.py" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/places_in_a_byte.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/plays_on_in_large_odd_rings.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/reads_three_digits.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/room_for_1400_runs.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/shouts_after_the_last_egg.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/shouts_at_2_mod_4.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/shouts_at_any_even.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/shouts_while_odds_remain.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/skips_first_swap.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/skips_the_last_chance.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/stale_places.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/swaps_own_moves_only.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/takes_evens_too_soon.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/trusts_a_full_window.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/trusts_place_two.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/trusts_the_next_page.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/trusts_the_seam.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/wants_both_views_safe.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/28697/wrong_answer/wrong_then_crashes.c" classname="28697" time="[time]"/>
        <testcase name="fixtures/transcripts/28697-missed-shout-1.jsonl" classname="28697" time="[time]"/>
        <testcase name="fixtures/transcripts/28697-no-flush-1.jsonl" classname="28697" time="[time]"/>
        <testcase name="fixtures/transcripts/28697-not-utf8-1.jsonl" classname="28697" time="[time]"/>
        <testcase name="fixtures/transcripts/28697-typed.interaction" classname="28697" time="[time]"/>
        <testcase name="fixtures/transcripts/28697-won-1.jsonl" classname="28697" time="[time]"/>
    </testsuite>
    <testsuite name="31541" tests="11" skipped="0" errors="0" failures="0">
        <properties>
            <property name="complete" value="true"/>
        </properties>
        <testcase name="fixtures/31541/accepted/runs.cpp" classname="31541" time="[time]"/>
        <testcase name="fixtures/31541/wrong_answer/doubles.cpp" classname="31541" time="[time]"/>
        <testcase name="fixtures/31541/wrong_answer/off_by_one.cpp" classname="31541" time="[time]"/>
        <testcase name="fixtures/31541/wrong_answer/short_output_buffer.cpp" classname="31541" time="[time]"/>
        <testcase name="fixtures/31541/wrong_answer/stops_at_100000.cpp" classname="31541" time="[time]"/>
        <testcase name="fixtures/31541/wrong_answer/table_stops_at_largest.cpp" classname="31541" time="[time]"/>
        <testcase name="fixtures/31541/wrong_answer/table_too_short.cpp" classname="31541" time="[time]"/>
        <testcase name="fixtures/transcripts/31541-group3-shuffled-1.jsonl" classname="31541" time="[time]"/>
        <testcase name="fixtures/transcripts/31541-group4-largest-1.jsonl" classname="31541" time="[time]"/>
        <testcase name="fixtures/transcripts/31541-group4-magnitudes-1.jsonl" classname="31541" time="[time]"/>
        <testcase name="fixtures/transcripts/31541-wrong-query-1.jsonl" classname="31541" time="[time]"/>
    </testsuite>
    <testsuite name="9660" tests="10" skipped="0" errors="0" failures="0">
        <properties>
            <property name="complete" value="true"/>
        </properties>
        <testcase name="fixtures/9660/accepted/mod7.c" classname="9660" time="[time]"/>
        <testcase name="fixtures/9660/accepted/mod7.py" classname="9660" time="[time]"/>
        <testcase name="fixtures/9660/compile_error/missing_semicolon.c" classname="9660" time="[time]"/>
        <testcase name="fixtures/9660/memory_limit_exceeded/table.c" classname="9660" time="[time]"/>
        <testcase name="fixtures/9660/run_time_error/divides_by_zero.py" classname="9660" time="[time]"/>
        <testcase name="fixtures/9660/time_limit_exceeded/counts_up.c" classname="9660" time="[time]"/>
        <testcase name="fixtures/9660/wrong_answer/parity.py" classname="9660" time="[time]"/>
        <testcase name="fixtures/9660/wrong_answer/takes_off_whole_blocks.c" classname="9660" time="[time]"/>
        <testcase name="fixtures/9660/wrong_answer/unsigned_int.c" classname="9660" time="[time]"/>
        <testcase name="fixtures/transcripts/9660-wrong-1.jsonl" classname="9660" time="[time]"/>
    </testsuite>
    <testsuite name="courier" tests="2" skipped="0" errors="0" failures="0">
        <properties>
            <property name="complete" value="true"/>
        </properties>
        <testcase name="fixtures/packages/courier/submissions/accepted/shifts.c" classname="courier" time="[time]"/>
        <testcase name="fixtures/packages/courier/submissions/wrong_answer/forgets.c" classname="courier" time="[time]"/>
    </testsuite>
    <testsuite name="guess" tests="4" skipped="0" errors="0" failures="0">
        <properties>
            <property name="complete" value="true"/>
        </properties>
        <testcase name="fixtures/packages/guess/submissions/accepted/bisect.c" classname="guess" time="[time]"/>
        <testcase name="fixtures/packages/guess/submissions/run_time_error/hoards_memory.c" classname="guess" time="[time]"/>
        <testcase name="fixtures/packages/guess/submissions/time_limit_exceeded/never_flushes.c" classname="guess" time="[time]"/>
        <testcase name="fixtures/packages/guess/submissions/wrong_answer/counts_up.c" classname="guess" time="[time]"/>
    </testsuite>
    <testsuite name="halve" tests="3" skipped="0" errors="0" failures="0">
        <properties>
            <property name="complete" value="true"/>
        </properties>
        <testcase name="fixtures/packages/halve/submissions/accepted/halve.c" classname="halve" time="[time]"/>
        <testcase name="fixtures/packages/halve/submissions/accepted/two_files" classname="halve" time="[time]"/>
        <testcase name="fixtures/packages/halve/submissions/wrong_answer/rounds_down.c" classname="halve" time="[time]"/>
    </testsuite>
</testsuites>
