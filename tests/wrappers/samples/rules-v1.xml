<?xml version="1.0" encoding="UTF-8"?>
<wrapper version="1" url="https://dblp.example/search" key="venue">
  <rules>
    <select>elem_w("tr").elem("td", 2)</select>
    <field name="id" counter="0"/>
    <field name="authors" match="^(.*?):" split=","/>
    <field name="venue" select="elem(&quot;a&quot;, -1)"/>
    <field name="links" select="aget(&quot;htext&quot;)" match="^Web.*" many="true"/>
  </rules>
  <where>$id &lt; 9</where>
  <mapping>.thesis*.item(.id^.authors*.author.venue)</mapping>
</wrapper>
