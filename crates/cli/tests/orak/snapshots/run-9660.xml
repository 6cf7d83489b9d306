<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="orak" tests="6" skipped="0" failures="6" errors="0">
    <testsuite name="9660" tests="6" skipped="0" errors="0" failures="6">
        <properties>
            <property name="complete" value="true"/>
        </properties>
        <testcase name="fixtures/9660/compile_error/missing_semicolon.c" classname="9660" time="[time]">
            <failure message="CE: [compiler's error]" type="CE">[compiler's error]
| [quoted output]</failure>
        </testcase>
        <testcase name="fixtures/9660/run_time_error/divides_by_zero.py" classname="9660" time="[time]">
            <failure message="RE: it exited with code 1: ZeroDivisionError: [Python's words]" type="RE">case n7

it exited with code 1: ZeroDivisionError: [Python's words]
its stderr:
| [quoted output]

last exchanges (&lt; judge, &gt; contestant):
  &lt; 7

repeat: orak replay .orak/failures/9660/divides_by_zero.py-[hash]/n7.jsonl --against fixtures/9660/run_time_error/divides_by_zero.py
show:   orak show .orak/failures/9660/divides_by_zero.py-[hash]/n7.jsonl
replay: orak replay .orak/failures/9660/divides_by_zero.py-[hash]/n7.jsonl</failure>
        </testcase>
        <testcase name="fixtures/9660/memory_limit_exceeded/table.c" classname="9660" time="[time]">
            <failure message="MLE: it needed more than the memory limit of 128 MiB" type="MLE">case n1

it needed more than the memory limit of 128 MiB

last exchanges (&lt; judge, &gt; contestant):
  &lt; 1

repeat: orak replay .orak/failures/9660/table.c-[hash]/n1.jsonl --against fixtures/9660/memory_limit_exceeded/table.c
show:   orak show .orak/failures/9660/table.c-[hash]/n1.jsonl
replay: orak replay .orak/failures/9660/table.c-[hash]/n1.jsonl</failure>
        </testcase>
        <testcase name="fixtures/9660/wrong_answer/parity.py" classname="9660" time="[time]">
            <failure message="WA: query 1, n = 4: expected `SK`, but you printed `CY`" type="WA">case n4

query 1, n = 4: expected `SK`, but you printed `CY`

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4
  &gt; CY      &lt;-- the first wrong answer

repeat: orak replay .orak/failures/9660/parity.py-[hash]/n4.jsonl --against fixtures/9660/wrong_answer/parity.py
show:   orak show .orak/failures/9660/parity.py-[hash]/n4.jsonl
replay: orak replay .orak/failures/9660/parity.py-[hash]/n4.jsonl</failure>
        </testcase>
        <testcase name="fixtures/9660/wrong_answer/takes_off_whole_blocks.c" classname="9660" time="[time]">
            <failure message="WA: query 1, n = 700000: expected `CY`, but you printed `SK`" type="WA">case n700000

query 1, n = 700000: expected `CY`, but you printed `SK`

last exchanges (&lt; judge, &gt; contestant):
  &lt; 700000
  &gt; SK      &lt;-- the first wrong answer

repeat: orak replay .orak/failures/9660/takes_off_whole_blocks.c-[hash]/n700000.jsonl --against fixtures/9660/wrong_answer/takes_off_whole_blocks.c
show:   orak show .orak/failures/9660/takes_off_whole_blocks.c-[hash]/n700000.jsonl
replay: orak replay .orak/failures/9660/takes_off_whole_blocks.c-[hash]/n700000.jsonl</failure>
        </testcase>
        <testcase name="fixtures/9660/wrong_answer/unsigned_int.c" classname="9660" time="[time]">
            <failure message="WA: query 1, n = 4294967296: expected `SK`, but you printed `CY`" type="WA">case n4294967296

query 1, n = 4294967296: expected `SK`, but you printed `CY`

last exchanges (&lt; judge, &gt; contestant):
  &lt; 4294967296
  &gt; CY      &lt;-- the first wrong answer

repeat: orak replay .orak/failures/9660/unsigned_int.c-[hash]/n4294967296.jsonl --against fixtures/9660/wrong_answer/unsigned_int.c
show:   orak show .orak/failures/9660/unsigned_int.c-[hash]/n4294967296.jsonl
replay: orak replay .orak/failures/9660/unsigned_int.c-[hash]/n4294967296.jsonl</failure>
        </testcase>
    </testsuite>
</testsuites>
