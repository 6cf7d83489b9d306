<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="orak" tests="6" skipped="0" failures="6" errors="0">
    <testsuite name="31541" tests="6" skipped="0" errors="0" failures="6">
        <properties>
            <property name="complete" value="true"/>
        </properties>
        <testcase name="fixtures/31541/wrong_answer/doubles.cpp" classname="31541" time="[time]">
            <failure message="WA: query 1, n = 9218305487273991: expected `kidw0124`, but you printed `eoaud0108`" type="WA">case group4/boundaries, shrunk to n = 9218305487273991

query 1, n = 9218305487273991: expected `kidw0124`, but you printed `eoaud0108`

last exchanges (&lt; judge, &gt; contestant):
  &lt; 1
  &lt; 9218305487273991
  &gt; eoaud0108 &lt;-- the first wrong answer

repeat: orak replay .orak/failures/31541/doubles.cpp-[hash]/group4_boundaries_shrunk.jsonl --against fixtures/31541/wrong_answer/doubles.cpp
show:   orak show .orak/failures/31541/doubles.cpp-[hash]/group4_boundaries_shrunk.jsonl
replay: orak replay .orak/failures/31541/doubles.cpp-[hash]/group4_boundaries_shrunk.jsonl</failure>
        </testcase>
        <testcase name="fixtures/31541/wrong_answer/off_by_one.cpp" classname="31541" time="[time]">
            <failure message="WA: query 1, n = 4: expected `eoaud0108`, but you printed `kidw0124`" type="WA">case sample, shrunk to n = 4

query 1, n = 4: expected `eoaud0108`, but you printed `kidw0124`

last exchanges (&lt; judge, &gt; contestant):
  &lt; 1
  &lt; 4
  &gt; kidw0124 &lt;-- the first wrong answer

repeat: orak replay .orak/failures/31541/off_by_one.cpp-[hash]/sample_shrunk.jsonl --against fixtures/31541/wrong_answer/off_by_one.cpp
show:   orak show .orak/failures/31541/off_by_one.cpp-[hash]/sample_shrunk.jsonl
replay: orak replay .orak/failures/31541/off_by_one.cpp-[hash]/sample_shrunk.jsonl</failure>
        </testcase>
        <testcase name="fixtures/31541/wrong_answer/short_output_buffer.cpp" classname="31541" time="[time]">
            <failure message="WA: query 950001, n = 676778415141145941: expected `eoaud0108`, but your output had ended" type="WA">case group4/longest

query 950001, n = 676778415141145941: expected `eoaud0108`, but your output had ended

last exchanges (&lt; judge, &gt; contestant):
  ...
  &gt; eoaud0108
  &gt; eoaud0108
  &gt; eoaud0108
  &gt; eoaud0108
  &gt; eoaud0108
  &gt; eoaud0108
  &gt; eoaud0108
  &gt; eoaud0108

repeat: orak replay .orak/failures/31541/short_output_buffer.cpp-[hash]/group4_longest.jsonl --against fixtures/31541/wrong_answer/short_output_buffer.cpp
show:   orak show .orak/failures/31541/short_output_buffer.cpp-[hash]/group4_longest.jsonl
replay: orak replay .orak/failures/31541/short_output_buffer.cpp-[hash]/group4_longest.jsonl</failure>
        </testcase>
        <testcase name="fixtures/31541/wrong_answer/stops_at_100000.cpp" classname="31541" time="[time]">
            <failure message="WA: query 100001, n = 77857: expected `kidw0124`, but your output had ended" type="WA">case group3/shuffled

query 100001, n = 77857: expected `kidw0124`, but your output had ended

last exchanges (&lt; judge, &gt; contestant):
  ...
  &gt; kidw0124
  &gt; kidw0124
  &gt; kidw0124
  &gt; kidw0124
  &gt; kidw0124
  &gt; kidw0124
  &gt; kidw0124
  &gt; kidw0124

repeat: orak replay .orak/failures/31541/stops_at_100000.cpp-[hash]/group3_shuffled.jsonl --against fixtures/31541/wrong_answer/stops_at_100000.cpp
show:   orak show .orak/failures/31541/stops_at_100000.cpp-[hash]/group3_shuffled.jsonl
replay: orak replay .orak/failures/31541/stops_at_100000.cpp-[hash]/group3_shuffled.jsonl</failure>
        </testcase>
        <testcase name="fixtures/31541/wrong_answer/table_stops_at_largest.cpp" classname="31541" time="[time]">
            <failure message="WA: query 1, n = 4: expected `eoaud0108`, but you printed `kidw0124`" type="WA">case group4/sparse1

query 1, n = 4: expected `eoaud0108`, but you printed `kidw0124`

last exchanges (&lt; judge, &gt; contestant):
  &lt; 1
  &lt; 4
  &gt; kidw0124 &lt;-- the first wrong answer

repeat: orak replay .orak/failures/31541/table_stops_at_largest.cpp-[hash]/group4_sparse1.jsonl --against fixtures/31541/wrong_answer/table_stops_at_largest.cpp
show:   orak show .orak/failures/31541/table_stops_at_largest.cpp-[hash]/group4_sparse1.jsonl
replay: orak replay .orak/failures/31541/table_stops_at_largest.cpp-[hash]/group4_sparse1.jsonl</failure>
        </testcase>
        <testcase name="fixtures/31541/wrong_answer/table_too_short.cpp" classname="31541" time="[time]">
            <failure message="WA: query 1, n = 161003686678495240: expected `eoaud0108`, but you printed `kidw0124`" type="WA">case group4/boundaries, shrunk to n = 161003686678495240

query 1, n = 161003686678495240: expected `eoaud0108`, but you printed `kidw0124`

last exchanges (&lt; judge, &gt; contestant):
  &lt; 1
  &lt; 161003686678495240
  &gt; kidw0124 &lt;-- the first wrong answer

repeat: orak replay .orak/failures/31541/table_too_short.cpp-[hash]/group4_boundaries_shrunk.jsonl --against fixtures/31541/wrong_answer/table_too_short.cpp
show:   orak show .orak/failures/31541/table_too_short.cpp-[hash]/group4_boundaries_shrunk.jsonl
replay: orak replay .orak/failures/31541/table_too_short.cpp-[hash]/group4_boundaries_shrunk.jsonl</failure>
        </testcase>
    </testsuite>
</testsuites>
