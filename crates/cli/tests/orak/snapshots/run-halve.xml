<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="orak" tests="1" skipped="0" failures="1" errors="0">
    <testsuite name="halve" tests="1" skipped="0" errors="0" failures="1">
        <properties>
            <property name="complete" value="true"/>
        </properties>
        <testcase name="fixtures/packages/halve/submissions/wrong_answer/rounds_down.c" classname="halve" time="[time]">
            <failure message="WA: line 1 of the answer: expected `2.5`, but you printed `2`" type="WA">case sample/1

line 1 of the answer: expected `2.5`, but you printed `2`

the test&apos;s input:
  | [quoted output]

last exchanges (&lt; judge, &gt; contestant):
  &gt; 2       &lt;-- the first line that differs from the answer

repeat: orak replay .orak/failures/halve/rounds_down.c-[hash]/sample_1.jsonl --problem fixtures/packages/halve --against fixtures/packages/halve/submissions/wrong_answer/rounds_down.c
show:   orak show .orak/failures/halve/rounds_down.c-[hash]/sample_1.jsonl
replay: orak replay .orak/failures/halve/rounds_down.c-[hash]/sample_1.jsonl --problem fixtures/packages/halve</failure>
        </testcase>
    </testsuite>
</testsuites>
