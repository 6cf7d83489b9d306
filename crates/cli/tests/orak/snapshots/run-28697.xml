<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="orak" tests="48" skipped="0" failures="48" errors="0">
    <testsuite name="28697" tests="48" skipped="0" errors="0" failures="48">
        <properties>
            <property name="complete" value="true"/>
        </properties>
        <testcase name="fixtures/28697/idleness_limit_exceeded/never_flushes.c" classname="28697" time="[time]">
            <failure message="ILE: you did not flush: `late` was still in your output buffer while you waited for input" type="ILE">case n4/every

you did not flush: `late` was still in your output buffer while you waited for input
it was your turn to print `first` or `late`
hint: call fflush(stdout) after each line

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4       4 baskets

repeat: orak replay .orak/failures/28697/never_flushes.c-[hash]/n4_every.jsonl --against fixtures/28697/idleness_limit_exceeded/never_flushes.c
show:   orak show .orak/failures/28697/never_flushes.c-[hash]/n4_every.jsonl
replay: orak replay .orak/failures/28697/never_flushes.c-[hash]/n4_every.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/idleness_limit_exceeded/omits_the_newline.c" classname="28697" time="[time]">
            <failure message="ILE: you printed `3` with no newline after it, so Jooyoung cannot tell that the word is complete" type="ILE">case n4/every

you printed `3` with no newline after it, so Jooyoung cannot tell that the word is complete

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4       4 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1

repeat: orak replay .orak/failures/28697/omits_the_newline.c-[hash]/n4_every.jsonl --against fixtures/28697/idleness_limit_exceeded/omits_the_newline.c
show:   orak show .orak/failures/28697/omits_the_newline.c-[hash]/n4_every.jsonl
replay: orak replay .orak/failures/28697/omits_the_newline.c-[hash]/n4_every.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/idleness_limit_exceeded/waits_for_egg_1.c" classname="28697" time="[time]">
            <failure message="ILE: you waited for input, but it was your turn to place egg 2 or shout" type="ILE">case n4/every

you waited for input, but it was your turn to place egg 2 or shout
after `late`, egg 1 is in basket 1 and nothing is sent about it
hint: if you had printed a move, it never arrived; call fflush(stdout) after each line

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4       4 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1

repeat: orak replay .orak/failures/28697/waits_for_egg_1.c-[hash]/n4_every.jsonl --against fixtures/28697/idleness_limit_exceeded/waits_for_egg_1.c
show:   orak show .orak/failures/28697/waits_for_egg_1.c-[hash]/n4_every.jsonl
replay: orak replay .orak/failures/28697/waits_for_egg_1.c-[hash]/n4_every.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/output_limit_exceeded/blank_lines.c" classname="28697" time="[time]">
            <failure message="OLE: it printed more than the output limit of 4 MiB" type="OLE">case n3/patient

it printed more than the output limit of 4 MiB
it was your turn to print `first` or `late`

last exchanges (&lt; judge, &gt; contestant):
  &lt; 3       3 baskets

repeat: orak replay .orak/failures/28697/blank_lines.c-[hash]/n3_patient.jsonl --against fixtures/28697/output_limit_exceeded/blank_lines.c
show:   orak show .orak/failures/28697/blank_lines.c-[hash]/n3_patient.jsonl
replay: orak replay .orak/failures/28697/blank_lines.c-[hash]/n3_patient.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/time_limit_exceeded/spins_after_winning.c" classname="28697" time="[time]">
            <failure message="TLE: your program won the game, but then it used more than the time limit of 1 s" type="TLE">case n4/every-1

your program won the game, but then it used more than the time limit of 1 s

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4       4 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 2       egg 3
  &gt; 4       egg 4

repeat: orak replay .orak/failures/28697/spins_after_winning.c-[hash]/n4_every-1.jsonl --against fixtures/28697/time_limit_exceeded/spins_after_winning.c
show:   orak show .orak/failures/28697/spins_after_winning.c-[hash]/n4_every-1.jsonl
replay: orak replay .orak/failures/28697/spins_after_winning.c-[hash]/n4_every-1.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/rejected/prints_a_prompt.cpp" classname="28697" time="[time]">
            <failure message="WA: you opened with `Enter`, where only `first` or `late` will do" type="WA">case n3/patient

you opened with `Enter`, where only `first` or `late` will do

last exchanges (&lt; judge, &gt; contestant):
  &lt; 3       3 baskets
  &gt; Enter   &lt;-- this breaks a rule

repeat: orak replay .orak/failures/28697/prints_a_prompt.cpp-[hash]/n3_patient.jsonl --against fixtures/28697/rejected/prints_a_prompt.cpp
show:   orak show .orak/failures/28697/prints_a_prompt.cpp-[hash]/n3_patient.jsonl
replay: orak replay .orak/failures/28697/prints_a_prompt.cpp-[hash]/n3_patient.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/run_time_error/exits_with_3.c" classname="28697" time="[time]">
            <failure message="RE: your program won the game, but then it exited with code 3" type="RE">case n4/every-1

your program won the game, but then it exited with code 3

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4       4 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 2       egg 3
  &gt; 4       egg 4

repeat: orak replay .orak/failures/28697/exits_with_3.c-[hash]/n4_every-1.jsonl --against fixtures/28697/run_time_error/exits_with_3.c
show:   orak show .orak/failures/28697/exits_with_3.c-[hash]/n4_every-1.jsonl
replay: orak replay .orak/failures/28697/exits_with_3.c-[hash]/n4_every-1.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/always_first.c" classname="28697" time="[time]">
            <failure message="WA: you chose `first` where `late` would have won" type="WA">case n3/patient

you chose `first` where `late` would have won
n = 3 is odd, so whoever shouts after egg 1 wins

last exchanges (&lt; judge, &gt; contestant):
  &lt; 3       3 baskets
  &gt; first   &lt;-- this lost; `late` would have won
  &gt; 1       egg 1, unsafe
  &lt; orakGo

repeat: orak replay .orak/failures/28697/always_first.c-[hash]/n3_patient.jsonl --against fixtures/28697/wrong_answer/always_first.c
show:   orak show .orak/failures/28697/always_first.c-[hash]/n3_patient.jsonl
replay: orak replay .orak/failures/28697/always_first.c-[hash]/n3_patient.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/answers_her_shout.c" classname="28697" time="[time]">
            <failure message="WA: you printed `2` after the game had ended" type="WA">case n4/every

you printed `2` after the game had ended

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4       4 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; orakGo
  &gt; 2       &lt;-- this breaks a rule

repeat: orak replay .orak/failures/28697/answers_her_shout.c-[hash]/n4_every.jsonl --against fixtures/28697/wrong_answer/answers_her_shout.c
show:   orak show .orak/failures/28697/answers_her_shout.c-[hash]/n4_every.jsonl
replay: orak replay .orak/failures/28697/answers_her_shout.c-[hash]/n4_every.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/counts_from_zero.c" classname="28697" time="[time]">
            <failure message="WA: your egg 2 in basket 2 made the position unsafe; basket 3 would have kept it safe" type="WA">case n4/every

your egg 2 in basket 2 made the position unsafe; basket 3 would have kept it safe
the swaps of stage 3 carry egg 2 to place 4, between egg 1 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4       4 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 2       egg 2, unsafe  &lt;-- this lost; `3` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/counts_from_zero.c-[hash]/n4_every.jsonl --against fixtures/28697/wrong_answer/counts_from_zero.c
show:   orak show .orak/failures/28697/counts_from_zero.c-[hash]/n4_every.jsonl
replay: orak replay .orak/failures/28697/counts_from_zero.c-[hash]/n4_every.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/egg_numbers_in_a_byte.c" classname="28697" time="[time]">
            <failure message="WA: you shouted after egg 257, but the position was safe; egg 258 in basket 2 would have kept the win" type="WA">case n258/evens-early:decoy:sometime

you shouted after egg 257, but the position was safe; egg 258 in basket 2 would have kept the win
as the adjuster, Jooyoung fills the ring so that it survives stage 3

last exchanges (&lt; judge, &gt; contestant):
  ...
  &lt; 252     egg 251
  &gt; 253     egg 252
  &lt; 254     egg 253
  &gt; 255     egg 254
  &lt; 256     egg 255
  &gt; 257     egg 256
  &lt; 258     egg 257
  &gt; orakGo  &lt;-- this lost; `2` would have won

repeat: orak replay .orak/failures/28697/egg_numbers_in_a_byte.c-[hash]/n258_evens-early_decoy_sometime.jsonl --against fixtures/28697/wrong_answer/egg_numbers_in_a_byte.c
show:   orak show .orak/failures/28697/egg_numbers_in_a_byte.c-[hash]/n258_evens-early_decoy_sometime.jsonl
replay: orak replay .orak/failures/28697/egg_numbers_in_a_byte.c-[hash]/n258_evens-early_decoy_sometime.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/either_view_will_do.c" classname="28697" time="[time]">
            <failure message="WA: egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won" type="WA">case n6/every-1

egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
the swaps of stage 3 carry egg 3 to place 6, between egg 1 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 6       6 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 2       egg 3, unsafe
  &gt; 5       egg 4  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/either_view_will_do.c-[hash]/n6_every-1.jsonl --against fixtures/28697/wrong_answer/either_view_will_do.c
show:   orak show .orak/failures/28697/either_view_will_do.c-[hash]/n6_every-1.jsonl
replay: orak replay .orak/failures/28697/either_view_will_do.c-[hash]/n6_every-1.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/first_when_divisible_by_4.c" classname="28697" time="[time]">
            <failure message="WA: you chose `first` where `late` would have won" type="WA">case n44/spare-edges

you chose `first` where `late` would have won
after `first`, Jooyoung keeps the position safe and places egg 44 herself

last exchanges (&lt; judge, &gt; contestant):
  &lt; 44      44 baskets
  &gt; first   &lt;-- this lost; `late` would have won
  &gt; 1       egg 1
  &lt; 41      egg 2
  &gt; orakGo

repeat: orak replay .orak/failures/28697/first_when_divisible_by_4.c-[hash]/n44_spare-edges.jsonl --against fixtures/28697/wrong_answer/first_when_divisible_by_4.c
show:   orak show .orak/failures/28697/first_when_divisible_by_4.c-[hash]/n44_spare-edges.jsonl
replay: orak replay .orak/failures/28697/first_when_divisible_by_4.c-[hash]/n44_spare-edges.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/follows_few_swaps.c" classname="28697" time="[time]">
            <failure message="WA: egg 103 in basket 204 made the position unsafe; you placed egg 104 where `orakGo` would have won" type="WA">case n258/carry-up:unsafe:last, shrunk to n = 204

egg 103 in basket 204 made the position unsafe; you placed egg 104 where `orakGo` would have won
the swaps of stage 3 carry egg 103 to place 202, between egg 102 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  ...
  &gt; 195     egg 98
  &lt; 197     egg 99
  &gt; 199     egg 100
  &lt; 108     egg 101
  &gt; 201     egg 102
  &lt; 204     egg 103, unsafe
  &gt; 203     egg 104  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/follows_few_swaps.c-[hash]/n258_carry-up_unsafe_last_shrunk.jsonl --against fixtures/28697/wrong_answer/follows_few_swaps.c
show:   orak show .orak/failures/28697/follows_few_swaps.c-[hash]/n258_carry-up_unsafe_last_shrunk.jsonl
replay: orak replay .orak/failures/28697/follows_few_swaps.c-[hash]/n258_carry-up_unsafe_last_shrunk.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/follows_many_swaps.c" classname="28697" time="[time]">
            <failure message="WA: egg 8123 in basket 2 made the position unsafe; you placed egg 8124 where `orakGo` would have won" type="WA">case n9998/low:right:last, shrunk to n = 8126

egg 8123 in basket 2 made the position unsafe; you placed egg 8124 where `orakGo` would have won
the swaps of stage 3 carry egg 8123 to place 4, between egg 8122 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  ...
  &gt; 9       egg 8118
  &lt; 8       egg 8119
  &gt; 7       egg 8120
  &lt; 6       egg 8121
  &gt; 5       egg 8122
  &lt; 2       egg 8123, unsafe
  &gt; 3       egg 8124  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/follows_many_swaps.c-[hash]/n9998_low_right_last_shrunk.jsonl --against fixtures/28697/wrong_answer/follows_many_swaps.c
show:   orak show .orak/failures/28697/follows_many_swaps.c-[hash]/n9998_low_right_last_shrunk.jsonl
replay: orak replay .orak/failures/28697/follows_many_swaps.c-[hash]/n9998_low_right_last_shrunk.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/gives_up_above_1000.c" classname="28697" time="[time]">
            <failure message="WA: egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won" type="WA">case n1002/low:seam-high:first

egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
the swaps of stage 3 carry egg 3 to place 1002, between egg 1 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 1002    1002 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 2       egg 3, unsafe
  &gt; 5       egg 4  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/gives_up_above_1000.c-[hash]/n1002_low_seam-high_first.jsonl --against fixtures/28697/wrong_answer/gives_up_above_1000.c
show:   orak show .orak/failures/28697/gives_up_above_1000.c-[hash]/n1002_low_seam-high_first.jsonl
replay: orak replay .orak/failures/28697/gives_up_above_1000.c-[hash]/n1002_low_seam-high_first.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/ignores_swaps.c" classname="28697" time="[time]">
            <failure message="WA: egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won" type="WA">case n6/every-1

egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
the swaps of stage 3 carry egg 3 to place 6, between egg 1 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 6       6 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 2       egg 3, unsafe
  &gt; 5       egg 4  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/ignores_swaps.c-[hash]/n6_every-1.jsonl --against fixtures/28697/wrong_answer/ignores_swaps.c
show:   orak show .orak/failures/28697/ignores_swaps.c-[hash]/n6_every-1.jsonl
replay: orak replay .orak/failures/28697/ignores_swaps.c-[hash]/n6_every-1.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/last_block_of_384.c" classname="28697" time="[time]">
            <failure message="WA: egg 3 in basket 298 made the position unsafe; you placed egg 4 where `orakGo` would have won" type="WA">case n384/island:own:last, shrunk to n = 384

egg 3 in basket 298 made the position unsafe; you placed egg 4 where `orakGo` would have won
stage 3 finds egg 3 still at place 298, between two later eggs; that leaves runs of even length to fill, which forces an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 384     384 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 298     egg 3, unsafe
  &gt; 5       egg 4  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/last_block_of_384.c-[hash]/n384_island_own_last_shrunk.jsonl --against fixtures/28697/wrong_answer/last_block_of_384.c
show:   orak show .orak/failures/28697/last_block_of_384.c-[hash]/n384_island_own_last_shrunk.jsonl
replay: orak replay .orak/failures/28697/last_block_of_384.c-[hash]/n384_island_own_last_shrunk.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/leaves_out_the_last_egg.c" classname="28697" time="[time]">
            <failure message="WA: you stopped before the game was over: it was your turn to place egg 4 or shout" type="WA">case n4/every-1

you stopped before the game was over: it was your turn to place egg 4 or shout

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4       4 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 2       egg 3

repeat: orak replay .orak/failures/28697/leaves_out_the_last_egg.c-[hash]/n4_every-1.jsonl --against fixtures/28697/wrong_answer/leaves_out_the_last_egg.c
show:   orak show .orak/failures/28697/leaves_out_the_last_egg.c-[hash]/n4_every-1.jsonl
replay: orak replay .orak/failures/28697/leaves_out_the_last_egg.c-[hash]/n4_every-1.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/lower_case_shout.py" classname="28697" time="[time]">
            <failure message="WA: you printed `orakgo` for egg 2, which is neither a basket from 1 to 3 nor `orakGo`" type="WA">case n3/patient

you printed `orakgo` for egg 2, which is neither a basket from 1 to 3 nor `orakGo`

last exchanges (&lt; judge, &gt; contestant):
  &lt; 3       3 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; orakgo  &lt;-- this breaks a rule

repeat: orak replay .orak/failures/28697/lower_case_shout.py-[hash]/n3_patient.jsonl --against fixtures/28697/wrong_answer/lower_case_shout.py
show:   orak show .orak/failures/28697/lower_case_shout.py-[hash]/n3_patient.jsonl
replay: orak replay .orak/failures/28697/lower_case_shout.py-[hash]/n3_patient.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/misses_basket_10000.c" classname="28697" time="[time]">
            <failure message="WA: you shouted after egg 9999, but the position was safe; egg 10000 in basket 2 would have kept the win" type="WA">case n10000/evens-early

you shouted after egg 9999, but the position was safe; egg 10000 in basket 2 would have kept the win
as the adjuster, Jooyoung fills the ring so that it survives stage 3

last exchanges (&lt; judge, &gt; contestant):
  ...
  &lt; 9994    egg 9993
  &gt; 9995    egg 9994
  &lt; 9996    egg 9995
  &gt; 9997    egg 9996
  &lt; 9998    egg 9997
  &gt; 9999    egg 9998
  &lt; 10000   egg 9999
  &gt; orakGo  &lt;-- this lost; `2` would have won

repeat: orak replay .orak/failures/28697/misses_basket_10000.c-[hash]/n10000_evens-early.jsonl --against fixtures/28697/wrong_answer/misses_basket_10000.c
show:   orak show .orak/failures/28697/misses_basket_10000.c-[hash]/n10000_evens-early.jsonl
replay: orak replay .orak/failures/28697/misses_basket_10000.c-[hash]/n10000_evens-early.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/never_shouts.c" classname="28697" time="[time]">
            <failure message="WA: egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won" type="WA">case n6/every-1

egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
the swaps of stage 3 carry egg 3 to place 6, between egg 1 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 6       6 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 2       egg 3, unsafe
  &gt; 5       egg 4  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/never_shouts.c-[hash]/n6_every-1.jsonl --against fixtures/28697/wrong_answer/never_shouts.c
show:   orak show .orak/failures/28697/never_shouts.c-[hash]/n6_every-1.jsonl
replay: orak replay .orak/failures/28697/never_shouts.c-[hash]/n6_every-1.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/no_wrap_around.c" classname="28697" time="[time]">
            <failure message="WA: you shouted after egg 3, but the position was safe; egg 4 in basket 2 would have kept the win" type="WA">case n4/every-2

you shouted after egg 3, but the position was safe; egg 4 in basket 2 would have kept the win
as the adjuster, Jooyoung fills the ring so that it survives stage 3

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4       4 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 4       egg 3
  &gt; orakGo  &lt;-- this lost; `2` would have won

repeat: orak replay .orak/failures/28697/no_wrap_around.c-[hash]/n4_every-2.jsonl --against fixtures/28697/wrong_answer/no_wrap_around.c
show:   orak show .orak/failures/28697/no_wrap_around.c-[hash]/n4_every-2.jsonl
replay: orak replay .orak/failures/28697/no_wrap_around.c-[hash]/n4_every-2.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/one_neighbour_will_do.c" classname="28697" time="[time]">
            <failure message="WA: egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won" type="WA">case n6/every-1

egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
the swaps of stage 3 carry egg 3 to place 4, between egg 2 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 6       6 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 5       egg 2
  &lt; 2       egg 3, unsafe
  &gt; 3       egg 4  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/one_neighbour_will_do.c-[hash]/n6_every-1.jsonl --against fixtures/28697/wrong_answer/one_neighbour_will_do.c
show:   orak show .orak/failures/28697/one_neighbour_will_do.c-[hash]/n6_every-1.jsonl
replay: orak replay .orak/failures/28697/one_neighbour_will_do.c-[hash]/n6_every-1.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/only_checks_left.c" classname="28697" time="[time]">
            <failure message="WA: egg 3 in basket 6 made the position unsafe; you placed egg 4 where `orakGo` would have won" type="WA">case n6/every-4

egg 3 in basket 6 made the position unsafe; you placed egg 4 where `orakGo` would have won
the swaps of stage 3 carry egg 3 to place 4, between egg 2 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 6       6 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 6       egg 3, unsafe
  &gt; 5       egg 4  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/only_checks_left.c-[hash]/n6_every-4.jsonl --against fixtures/28697/wrong_answer/only_checks_left.c
show:   orak show .orak/failures/28697/only_checks_left.c-[hash]/n6_every-4.jsonl
replay: orak replay .orak/failures/28697/only_checks_left.c-[hash]/n6_every-4.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/only_checks_right.c" classname="28697" time="[time]">
            <failure message="WA: egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won" type="WA">case n6/every-1

egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
the swaps of stage 3 carry egg 3 to place 6, between egg 1 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 6       6 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 2       egg 3, unsafe
  &gt; 5       egg 4  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/only_checks_right.c-[hash]/n6_every-1.jsonl --against fixtures/28697/wrong_answer/only_checks_right.c
show:   orak show .orak/failures/28697/only_checks_right.c-[hash]/n6_every-1.jsonl
replay: orak replay .orak/failures/28697/only_checks_right.c-[hash]/n6_every-1.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/only_sees_triples.c" classname="28697" time="[time]">
            <failure message="WA: egg 3 in basket 6 made the position unsafe; you placed egg 4 where `orakGo` would have won" type="WA">case n8/every-4

egg 3 in basket 6 made the position unsafe; you placed egg 4 where `orakGo` would have won
stage 3 finds egg 3 still at place 6, between two later eggs; that leaves runs of even length to fill, which forces an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 8       8 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 6       egg 3, unsafe
  &gt; 5       egg 4  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/only_sees_triples.c-[hash]/n8_every-4.jsonl --against fixtures/28697/wrong_answer/only_sees_triples.c
show:   orak show .orak/failures/28697/only_sees_triples.c-[hash]/n8_every-4.jsonl
replay: orak replay .orak/failures/28697/only_sees_triples.c-[hash]/n8_every-4.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/overlooks_basket_8192.c" classname="28697" time="[time]">
            <failure message="WA: your move for egg 8192 breaks a rule: there is no basket 8194: they are numbered 1 to 8192" type="WA">case n8192/spare-edges

your move for egg 8192 breaks a rule: there is no basket 8194: they are numbered 1 to 8192

last exchanges (&lt; judge, &gt; contestant):
  ...
  &lt; 8128    egg 8185
  &gt; 7808    egg 8186
  &lt; 8100    egg 8187
  &gt; 7872    egg 8188
  &lt; 8064    egg 8189
  &gt; 7936    egg 8190
  &lt; 8000    egg 8191
  &gt; 8194    &lt;-- this breaks a rule

repeat: orak replay .orak/failures/28697/overlooks_basket_8192.c-[hash]/n8192_spare-edges.jsonl --against fixtures/28697/wrong_answer/overlooks_basket_8192.c
show:   orak show .orak/failures/28697/overlooks_basket_8192.c-[hash]/n8192_spare-edges.jsonl
replay: orak replay .orak/failures/28697/overlooks_basket_8192.c-[hash]/n8192_spare-edges.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/pads_with_zeros.py" classname="28697" time="[time]">
            <failure message="WA: you printed `03` for egg 2, which is neither a basket from 1 to 4 nor `orakGo`" type="WA">case n4/every

you printed `03` for egg 2, which is neither a basket from 1 to 4 nor `orakGo`

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4       4 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 03      &lt;-- this breaks a rule

repeat: orak replay .orak/failures/28697/pads_with_zeros.py-[hash]/n4_every.jsonl --against fixtures/28697/wrong_answer/pads_with_zeros.py
show:   orak show .orak/failures/28697/pads_with_zeros.py-[hash]/n4_every.jsonl
replay: orak replay .orak/failures/28697/pads_with_zeros.py-[hash]/n4_every.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/places_in_a_byte.c" classname="28697" time="[time]">
            <failure message="WA: you shouted after egg 5, but the position was safe; egg 6 in basket 4 would have kept the win" type="WA">case n256/high:disguised:sometime

you shouted after egg 5, but the position was safe; egg 6 in basket 4 would have kept the win
as the adjuster, Jooyoung fills the ring so that it survives stage 3

last exchanges (&lt; judge, &gt; contestant):
  &lt; 256     256 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 255     egg 3
  &gt; 5       egg 4
  &lt; 254     egg 5
  &gt; orakGo  &lt;-- this lost; `4` would have won

repeat: orak replay .orak/failures/28697/places_in_a_byte.c-[hash]/n256_high_disguised_sometime.jsonl --against fixtures/28697/wrong_answer/places_in_a_byte.c
show:   orak show .orak/failures/28697/places_in_a_byte.c-[hash]/n256_high_disguised_sometime.jsonl
replay: orak replay .orak/failures/28697/places_in_a_byte.c-[hash]/n256_high_disguised_sometime.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/plays_on_in_large_odd_rings.c" classname="28697" time="[time]">
            <failure message="WA: n = 101 is odd, so the position was unsafe from egg 1 on; you placed egg 2 where `orakGo` would have won" type="WA">case n101/patient

n = 101 is odd, so the position was unsafe from egg 1 on; you placed egg 2 where `orakGo` would have won
no ring of odd size survives stage 3

last exchanges (&lt; judge, &gt; contestant):
  &lt; 101     101 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/plays_on_in_large_odd_rings.c-[hash]/n101_patient.jsonl --against fixtures/28697/wrong_answer/plays_on_in_large_odd_rings.c
show:   orak show .orak/failures/28697/plays_on_in_large_odd_rings.c-[hash]/n101_patient.jsonl
replay: orak replay .orak/failures/28697/plays_on_in_large_odd_rings.c-[hash]/n101_patient.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/reads_three_digits.c" classname="28697" time="[time]">
            <failure message="WA: egg 251 in basket 1000 made the position unsafe; you placed egg 252 where `orakGo` would have won" type="WA">case n1000/carry-up:travelled:middle

egg 251 in basket 1000 made the position unsafe; you placed egg 252 where `orakGo` would have won
the swaps of stage 3 carry egg 251 to place 500, between egg 250 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  ...
  &gt; 491     egg 246
  &lt; 493     egg 247
  &gt; 495     egg 248
  &lt; 497     egg 249
  &gt; 499     egg 250
  &lt; 1000    egg 251, unsafe
  &gt; 501     egg 252  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/reads_three_digits.c-[hash]/n1000_carry-up_travelled_middle.jsonl --against fixtures/28697/wrong_answer/reads_three_digits.c
show:   orak show .orak/failures/28697/reads_three_digits.c-[hash]/n1000_carry-up_travelled_middle.jsonl
replay: orak replay .orak/failures/28697/reads_three_digits.c-[hash]/n1000_carry-up_travelled_middle.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/room_for_1400_runs.c" classname="28697" time="[time]">
            <failure message="WA: you shouted after egg 2801, but the position was safe; egg 2802 in basket 4 would have kept the win" type="WA">case n10000/comb, shrunk to n = 8440

you shouted after egg 2801, but the position was safe; egg 2802 in basket 4 would have kept the win
as the adjuster, Jooyoung fills the ring so that it survives stage 3

last exchanges (&lt; judge, &gt; contestant):
  ...
  &lt; 2853    egg 2795
  &gt; 2797    egg 2796
  &lt; 2849    egg 2797
  &gt; 2799    egg 2798
  &lt; 2845    egg 2799
  &gt; 2801    egg 2800
  &lt; 2841    egg 2801
  &gt; orakGo  &lt;-- this lost; `4` would have won

repeat: orak replay .orak/failures/28697/room_for_1400_runs.c-[hash]/n10000_comb_shrunk.jsonl --against fixtures/28697/wrong_answer/room_for_1400_runs.c
show:   orak show .orak/failures/28697/room_for_1400_runs.c-[hash]/n10000_comb_shrunk.jsonl
replay: orak replay .orak/failures/28697/room_for_1400_runs.c-[hash]/n10000_comb_shrunk.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/shouts_after_the_last_egg.c" classname="28697" time="[time]">
            <failure message="WA: you printed `orakGo` after the game had ended" type="WA">case n4/every-1

you printed `orakGo` after the game had ended

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4       4 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 2       egg 3
  &gt; 4       egg 4
  &gt; orakGo  &lt;-- this breaks a rule

repeat: orak replay .orak/failures/28697/shouts_after_the_last_egg.c-[hash]/n4_every-1.jsonl --against fixtures/28697/wrong_answer/shouts_after_the_last_egg.c
show:   orak show .orak/failures/28697/shouts_after_the_last_egg.c-[hash]/n4_every-1.jsonl
replay: orak replay .orak/failures/28697/shouts_after_the_last_egg.c-[hash]/n4_every-1.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/shouts_at_2_mod_4.c" classname="28697" time="[time]">
            <failure message="WA: you shouted after egg 1, but the position was safe; egg 2 in basket 3 would have kept the win" type="WA">case n6/every

you shouted after egg 1, but the position was safe; egg 2 in basket 3 would have kept the win
as the adjuster, Jooyoung fills the ring so that it survives stage 3

last exchanges (&lt; judge, &gt; contestant):
  &lt; 6       6 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; orakGo  &lt;-- this lost; `3` would have won

repeat: orak replay .orak/failures/28697/shouts_at_2_mod_4.c-[hash]/n6_every.jsonl --against fixtures/28697/wrong_answer/shouts_at_2_mod_4.c
show:   orak show .orak/failures/28697/shouts_at_2_mod_4.c-[hash]/n6_every.jsonl
replay: orak replay .orak/failures/28697/shouts_at_2_mod_4.c-[hash]/n6_every.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/shouts_at_any_even.c" classname="28697" time="[time]">
            <failure message="WA: you shouted after egg 3, but the position was safe; egg 4 in basket 4 would have kept the win" type="WA">case n4/every-1

you shouted after egg 3, but the position was safe; egg 4 in basket 4 would have kept the win
as the adjuster, Jooyoung fills the ring so that it survives stage 3

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4       4 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 2       egg 3
  &gt; orakGo  &lt;-- this lost; `4` would have won

repeat: orak replay .orak/failures/28697/shouts_at_any_even.c-[hash]/n4_every-1.jsonl --against fixtures/28697/wrong_answer/shouts_at_any_even.c
show:   orak show .orak/failures/28697/shouts_at_any_even.c-[hash]/n4_every-1.jsonl
replay: orak replay .orak/failures/28697/shouts_at_any_even.c-[hash]/n4_every-1.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/shouts_while_odds_remain.c" classname="28697" time="[time]">
            <failure message="WA: you shouted after egg 3, but the position was safe; egg 4 in basket 5 would have kept the win" type="WA">case n6/every-2

you shouted after egg 3, but the position was safe; egg 4 in basket 5 would have kept the win
as the adjuster, Jooyoung fills the ring so that it survives stage 3

last exchanges (&lt; judge, &gt; contestant):
  &lt; 6       6 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 4       egg 3
  &gt; orakGo  &lt;-- this lost; `5` would have won

repeat: orak replay .orak/failures/28697/shouts_while_odds_remain.c-[hash]/n6_every-2.jsonl --against fixtures/28697/wrong_answer/shouts_while_odds_remain.c
show:   orak show .orak/failures/28697/shouts_while_odds_remain.c-[hash]/n6_every-2.jsonl
replay: orak replay .orak/failures/28697/shouts_while_odds_remain.c-[hash]/n6_every-2.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/skips_first_swap.c" classname="28697" time="[time]">
            <failure message="WA: egg 5 in basket 2 made the position unsafe; you placed egg 6 where `orakGo` would have won" type="WA">case n12/evens-late:rim:sometime, shrunk to n = 10

egg 5 in basket 2 made the position unsafe; you placed egg 6 where `orakGo` would have won
the swaps of stage 3 carry egg 5 to place 10, between egg 1 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 10      10 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 7       egg 3
  &gt; 5       egg 4
  &lt; 2       egg 5, unsafe
  &gt; 9       egg 6  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/skips_first_swap.c-[hash]/n12_evens-late_rim_sometime_shrunk.jsonl --against fixtures/28697/wrong_answer/skips_first_swap.c
show:   orak show .orak/failures/28697/skips_first_swap.c-[hash]/n12_evens-late_rim_sometime_shrunk.jsonl
replay: orak replay .orak/failures/28697/skips_first_swap.c-[hash]/n12_evens-late_rim_sometime_shrunk.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/skips_the_last_chance.c" classname="28697" time="[time]">
            <failure message="WA: egg 19 in basket 22 made the position unsafe; you placed egg 20 where `orakGo` would have won" type="WA">case n22/high:unsafe:last

egg 19 in basket 22 made the position unsafe; you placed egg 20 where `orakGo` would have won
the swaps of stage 3 carry egg 19 to place 20, between egg 18 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  ...
  &gt; 15      egg 14
  &lt; 16      egg 15
  &gt; 17      egg 16
  &lt; 18      egg 17
  &gt; 19      egg 18
  &lt; 22      egg 19, unsafe
  &gt; 21      egg 20  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/skips_the_last_chance.c-[hash]/n22_high_unsafe_last.jsonl --against fixtures/28697/wrong_answer/skips_the_last_chance.c
show:   orak show .orak/failures/28697/skips_the_last_chance.c-[hash]/n22_high_unsafe_last.jsonl
replay: orak replay .orak/failures/28697/skips_the_last_chance.c-[hash]/n22_high_unsafe_last.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/stale_places.c" classname="28697" time="[time]">
            <failure message="WA: egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won" type="WA">case n6/every-1

egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
the swaps of stage 3 carry egg 3 to place 6, between egg 1 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 6       6 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 2       egg 3, unsafe
  &gt; 5       egg 4  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/stale_places.c-[hash]/n6_every-1.jsonl --against fixtures/28697/wrong_answer/stale_places.c
show:   orak show .orak/failures/28697/stale_places.c-[hash]/n6_every-1.jsonl
replay: orak replay .orak/failures/28697/stale_places.c-[hash]/n6_every-1.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/swaps_own_moves_only.c" classname="28697" time="[time]">
            <failure message="WA: you shouted after egg 5, but the position was safe; egg 6 in basket 4 would have kept the win" type="WA">case n10/patient

you shouted after egg 5, but the position was safe; egg 6 in basket 4 would have kept the win
as the adjuster, Jooyoung fills the ring so that it survives stage 3

last exchanges (&lt; judge, &gt; contestant):
  &lt; 10      10 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 7       egg 3
  &gt; 5       egg 4
  &lt; 8       egg 5
  &gt; orakGo  &lt;-- this lost; `4` would have won

repeat: orak replay .orak/failures/28697/swaps_own_moves_only.c-[hash]/n10_patient.jsonl --against fixtures/28697/wrong_answer/swaps_own_moves_only.c
show:   orak show .orak/failures/28697/swaps_own_moves_only.c-[hash]/n10_patient.jsonl
replay: orak replay .orak/failures/28697/swaps_own_moves_only.c-[hash]/n10_patient.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/takes_evens_too_soon.c" classname="28697" time="[time]">
            <failure message="WA: your egg 4 in basket 2 made the position unsafe; basket 5 would have kept it safe" type="WA">case n6/every-2

your egg 4 in basket 2 made the position unsafe; basket 5 would have kept it safe
the swaps of stage 3 carry egg 4 to place 6, between egg 2 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 6       6 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 4       egg 3
  &gt; 2       egg 4, unsafe  &lt;-- this lost; `5` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/takes_evens_too_soon.c-[hash]/n6_every-2.jsonl --against fixtures/28697/wrong_answer/takes_evens_too_soon.c
show:   orak show .orak/failures/28697/takes_evens_too_soon.c-[hash]/n6_every-2.jsonl
replay: orak replay .orak/failures/28697/takes_evens_too_soon.c-[hash]/n6_every-2.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/trusts_a_full_window.c" classname="28697" time="[time]">
            <failure message="WA: egg 205 in basket 104 made the position unsafe; you placed egg 206 where `orakGo` would have won" type="WA">case n410/wake:window:last, shrunk to n = 210

egg 205 in basket 104 made the position unsafe; you placed egg 206 where `orakGo` would have won
the swaps of stage 3 carry egg 205 to place 208, between egg 204 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  ...
  &gt; 203     egg 200
  &lt; 202     egg 201
  &gt; 205     egg 202
  &lt; 204     egg 203
  &gt; 207     egg 204
  &lt; 104     egg 205, unsafe
  &gt; 209     egg 206  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/trusts_a_full_window.c-[hash]/n410_wake_window_last_shrunk.jsonl --against fixtures/28697/wrong_answer/trusts_a_full_window.c
show:   orak show .orak/failures/28697/trusts_a_full_window.c-[hash]/n410_wake_window_last_shrunk.jsonl
replay: orak replay .orak/failures/28697/trusts_a_full_window.c-[hash]/n410_wake_window_last_shrunk.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/trusts_place_two.c" classname="28697" time="[time]">
            <failure message="WA: egg 3 in basket 6 made the position unsafe; you placed egg 4 where `orakGo` would have won" type="WA">case n6/every-4

egg 3 in basket 6 made the position unsafe; you placed egg 4 where `orakGo` would have won
the swaps of stage 3 carry egg 3 to place 2, between egg 1 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 6       6 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 5       egg 2
  &lt; 6       egg 3, unsafe
  &gt; 3       egg 4  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/trusts_place_two.c-[hash]/n6_every-4.jsonl --against fixtures/28697/wrong_answer/trusts_place_two.c
show:   orak show .orak/failures/28697/trusts_place_two.c-[hash]/n6_every-4.jsonl
replay: orak replay .orak/failures/28697/trusts_place_two.c-[hash]/n6_every-4.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/trusts_the_next_page.c" classname="28697" time="[time]">
            <failure message="WA: egg 5 in basket 4094 made the position unsafe; you placed egg 6 where `orakGo` would have won" type="WA">case n4794/patient:left-4096:first, shrunk to n = 4098

egg 5 in basket 4094 made the position unsafe; you placed egg 6 where `orakGo` would have won
the swaps of stage 3 carry egg 5 to place 4096, between egg 3 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4098    4098 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 4095    egg 3
  &gt; 5       egg 4
  &lt; 4094    egg 5, unsafe
  &gt; 7       egg 6  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/trusts_the_next_page.c-[hash]/n4794_patient_left-4096_first_shrunk.jsonl --against fixtures/28697/wrong_answer/trusts_the_next_page.c
show:   orak show .orak/failures/28697/trusts_the_next_page.c-[hash]/n4794_patient_left-4096_first_shrunk.jsonl
replay: orak replay .orak/failures/28697/trusts_the_next_page.c-[hash]/n4794_patient_left-4096_first_shrunk.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/trusts_the_seam.c" classname="28697" time="[time]">
            <failure message="WA: egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won" type="WA">case n6/every-1

egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
the swaps of stage 3 carry egg 3 to place 6, between egg 1 and a later egg: an ordered triple

last exchanges (&lt; judge, &gt; contestant):
  &lt; 6       6 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 2       egg 3, unsafe
  &gt; 5       egg 4  &lt;-- this lost; `orakGo` would have won
  &lt; orakGo

repeat: orak replay .orak/failures/28697/trusts_the_seam.c-[hash]/n6_every-1.jsonl --against fixtures/28697/wrong_answer/trusts_the_seam.c
show:   orak show .orak/failures/28697/trusts_the_seam.c-[hash]/n6_every-1.jsonl
replay: orak replay .orak/failures/28697/trusts_the_seam.c-[hash]/n6_every-1.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/wants_both_views_safe.c" classname="28697" time="[time]">
            <failure message="WA: you shouted after egg 3, but the position was safe; egg 4 in basket 5 would have kept the win" type="WA">case n6/every-2

you shouted after egg 3, but the position was safe; egg 4 in basket 5 would have kept the win
as the adjuster, Jooyoung fills the ring so that it survives stage 3

last exchanges (&lt; judge, &gt; contestant):
  &lt; 6       6 baskets
  &gt; late    Jooyoung puts egg 1 into basket 1
  &gt; 3       egg 2
  &lt; 4       egg 3
  &gt; orakGo  &lt;-- this lost; `5` would have won

repeat: orak replay .orak/failures/28697/wants_both_views_safe.c-[hash]/n6_every-2.jsonl --against fixtures/28697/wrong_answer/wants_both_views_safe.c
show:   orak show .orak/failures/28697/wants_both_views_safe.c-[hash]/n6_every-2.jsonl
replay: orak replay .orak/failures/28697/wants_both_views_safe.c-[hash]/n6_every-2.jsonl</failure>
        </testcase>
        <testcase name="fixtures/28697/wrong_answer/wrong_then_crashes.c" classname="28697" time="[time]">
            <failure message="WA: you opened with `second`, where only `first` or `late` will do" type="WA">case n3/patient

you opened with `second`, where only `first` or `late` will do
afterwards it was killed by SIGABRT

last exchanges (&lt; judge, &gt; contestant):
  &lt; 3       3 baskets
  &gt; second  &lt;-- this breaks a rule

repeat: orak replay .orak/failures/28697/wrong_then_crashes.c-[hash]/n3_patient.jsonl --against fixtures/28697/wrong_answer/wrong_then_crashes.c
show:   orak show .orak/failures/28697/wrong_then_crashes.c-[hash]/n3_patient.jsonl
replay: orak replay .orak/failures/28697/wrong_then_crashes.c-[hash]/n3_patient.jsonl</failure>
        </testcase>
    </testsuite>
</testsuites>
