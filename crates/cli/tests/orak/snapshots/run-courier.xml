<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="orak" tests="1" skipped="0" failures="1" errors="0">
    <testsuite name="courier" tests="1" skipped="0" errors="0" failures="1">
        <properties>
            <property name="complete" value="true"/>
        </properties>
        <testcase name="fixtures/packages/courier/submissions/wrong_answer/forgets.c" classname="courier" time="[time]">
            <failure message="WA: the validator rejected it: that is not the number to send" type="WA">case secret/1

the validator rejected it: that is not the number to send
this was in pass 2

the test&apos;s input:
  | [quoted output]

last exchanges (&lt; judge, &gt; contestant):
  &gt; 18
  --- pass 2
  &gt; 18      &lt;-- the first line that differs from the answer

repeat: orak replay .orak/failures/courier/forgets.c-[hash]/secret_1.jsonl --problem fixtures/packages/courier --against fixtures/packages/courier/submissions/wrong_answer/forgets.c
show:   orak show .orak/failures/courier/forgets.c-[hash]/secret_1.jsonl
replay: orak replay .orak/failures/courier/forgets.c-[hash]/secret_1.jsonl --problem fixtures/packages/courier</failure>
        </testcase>
    </testsuite>
</testsuites>
