<?xml version="1.0" encoding="UTF-8"?>
<wrapper version="1">
  <sections tied="true">
    <section name="year" url="https://dblp.example/search" node="0.1.2.0.0.0" cutoff="0.25" strict="true">
      <path>html[0]/body[0]/table[1]/tbody[0]/tr[0]/th[0]</path>
      <tags>th</tags>
      <weights path="0.0" tags="1.0" url="0.0"/>
      <leaf name="year" path="#text[0]" sample="2003"/>
    </section>
    <section name="number" node="0.1.2.0.1.0" strict="true">
      <path>html[0]/body[0]/table[1]/tbody[0]/tr[1]/td[0]</path>
      <tags>td</tags>
      <weights path="0.0" tags="1.0" url="0.0"/>
      <leaf name="number" path="#text[0]" sample="3"/>
    </section>
    <section name="number" node="0.1.0.0" strict="true" class="rank first">
      <path>html[0]/body[0]/ol[0]/li[0]</path>
      <tags>li a</tags>
      <weights path="1.0" tags="2.0" url="0.5"/>
      <leaf name="number" path="a[0]/#text[0]" sample="3"/>
      <leaf path="a[0]/@href[0]" sample="/ee/3"/>
    </section>
  </sections>
</wrapper>
