<?xml version="1.0" encoding="UTF-8"?>
<wrapper version="1">
  <learnt>
    <row route="html[0]/body[0]/dl[0].reviews/dt[1]">
      <head tags="dt a" marks="review" kinds="w"/>
      <tail tags="dd" kinds="w"/>
    </row>
    <field name="review">
      <spot source="#text" weight="2.5" own="review" alone="true">
        <place sample="Too short" flanks="- dd" route="dt[0]/a[0].review">
          <after text="9 stars"/>
        </place>
        <decoy sample="3 stars" label="tooshort" sure="true" flanks="a -" route="dd[1]">
          <before text="Too short"/>
        </decoy>
      </spot>
    </field>
    <field name="stars">
      <spot source="#text" weight="2.0" alone="true">
        <cut value="3" after=" stars"/>
        <place sample="3 stars" flanks="a -" route="dd[1]">
          <before text="Too short"/>
        </place>
        <decoy sample="Too short" flanks="- dd" route="dt[0]/a[0].review">
          <after text="9 stars"/>
        </decoy>
      </spot>
    </field>
  </learnt>
</wrapper>
