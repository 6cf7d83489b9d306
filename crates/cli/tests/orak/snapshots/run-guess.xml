<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="orak" tests="3" skipped="0" failures="3" errors="0">
    <testsuite name="guess" tests="3" skipped="0" errors="0" failures="3">
        <properties>
            <property name="complete" value="true"/>
        </properties>
        <testcase name="fixtures/packages/guess/submissions/run_time_error/hoards_memory.c" classname="guess" time="[time]">
            <failure message="MLE: it needed more than the memory limit of 64 MiB" type="MLE">case sample/1

it needed more than the memory limit of 64 MiB

last exchanges (&lt; judge, &gt; contestant):
  &lt; 100

repeat: orak replay .orak/failures/guess/hoards_memory.c-[hash]/sample_1.jsonl --problem fixtures/packages/guess --against fixtures/packages/guess/submissions/run_time_error/hoards_memory.c
show:   orak show .orak/failures/guess/hoards_memory.c-[hash]/sample_1.jsonl
replay: orak replay .orak/failures/guess/hoards_memory.c-[hash]/sample_1.jsonl --problem fixtures/packages/guess</failure>
        </testcase>
        <testcase name="fixtures/packages/guess/submissions/time_limit_exceeded/never_flushes.c" classname="guess" time="[time]">
            <failure message="ILE: you did not flush: `50` was still in your output buffer while you waited for input" type="ILE">case sample/1

you did not flush: `50` was still in your output buffer while you waited for input
hint: call fflush(stdout) after each line

last exchanges (&lt; judge, &gt; contestant):
  &lt; 100

repeat: orak replay .orak/failures/guess/never_flushes.c-[hash]/sample_1.jsonl --problem fixtures/packages/guess --against fixtures/packages/guess/submissions/time_limit_exceeded/never_flushes.c
show:   orak show .orak/failures/guess/never_flushes.c-[hash]/sample_1.jsonl
replay: orak replay .orak/failures/guess/never_flushes.c-[hash]/sample_1.jsonl --problem fixtures/packages/guess</failure>
        </testcase>
        <testcase name="fixtures/packages/guess/submissions/wrong_answer/counts_up.c" classname="guess" time="[time]">
            <failure message="WA: the interactor rejected it: out of guesses" type="WA">case secret/100

the interactor rejected it: out of guesses

last exchanges (&lt; judge, &gt; contestant): [depends on timing]

repeat: orak replay .orak/failures/guess/counts_up.c-[hash]/secret_100.jsonl --problem fixtures/packages/guess --against fixtures/packages/guess/submissions/wrong_answer/counts_up.c
show:   orak show .orak/failures/guess/counts_up.c-[hash]/secret_100.jsonl
replay: orak replay .orak/failures/guess/counts_up.c-[hash]/secret_100.jsonl --problem fixtures/packages/guess</failure>
        </testcase>
    </testsuite>
</testsuites>
