<?xml version="1.0" encoding="UTF-8"?>
<wrapper version="2" url="http://shop.example/" key="title" ignore="price">
  <sections>
    <section name="book" url="http://shop.example/" node="0.1.0.0" strict="true">
      <path>html[0]/body[0]/ul[0]/li[0]</path>
      <tags>li a span</tags>
      <weights path="0.0" tags="1.0" url="0.0"/>
      <leaf name="title" path="a[0]/#text[0]" sample="책 1" column="2" class="title"/>
      <leaf name="price" path="span[0]/#text[0]" sample="1,000원" column="1" class="price"/>
      <leaf sample="책 1 1,000원"/>
    </section>
  </sections>
</wrapper>
