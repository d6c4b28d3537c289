<?xml version="1.0" encoding="UTF-8"?>
<wrapper version="1">
  <learnt>
    <field name="title">
      <spot source="#text" weight="3.5" own="name" alone="true">
        <place sample="The White Book" flanks="title p" titled="true" route="html[0]/body[0]/h1[0].name">
          <before text="The White Book | Shop"/>
          <after text="Hogarth (May 9)"/>
          <after text="Genres:"/>
          <after text="Fiction, Poetry"/>
          <after text="Han Kang"/>
        </place>
        <decoy sample="The White Book | Shop" flanks="- h1" titled="true" route="html[0]/head[0]/title[0]">
          <after text="The White Book"/>
          <after text="Hogarth (May 9)"/>
          <after text="Genres:"/>
          <after text="Fiction, Poetry"/>
        </decoy>
        <decoy sample="Hogarth (May 2016)" flanks="h1 b" route="html[0]/body[0]/p[0]">
          <before text="The White Book"/>
          <before text="The White Book | Shop"/>
          <after text="Genres:"/>
          <after text="Fiction, Poetry"/>
          <after text="Han Kang"/>
          <after text="Deborah Smith"/>
        </decoy>
        <decoy sample="Genres:" flanks="p p" route="html[0]/body[0]/p[1]/b[0]">
          <before text="Hogarth (May 9)"/>
          <before text="The White Book"/>
          <before text="The White Book | Shop"/>
          <after text="Fiction, Poetry"/>
          <after text="Han Kang"/>
          <after text="Deborah Smith"/>
          <after text="Quiet and exact"/>
        </decoy>
      </spot>
    </field>
    <field name="cover">
      <spot source="src" weight="2.5" own="cover">
        <place sample="/white.jpg" flanks="h1 p" route="html[0]/body[0]/img[0].cover">
          <before text="The White Book"/>
          <before text="The White Book | Shop"/>
          <after text="Hogarth (May 9)"/>
          <after text="Genres:"/>
          <after text="Fiction, Poetry"/>
          <after text="Han Kang"/>
        </place>
      </spot>
    </field>
    <field name="date">
      <spot source="#text" weight="1.0" alone="true">
        <cut before="Hogarth (" value="May 2016" after=")"/>
        <place sample="Hogarth (May 2016)" flanks="h1 b" route="html[0]/body[0]/p[0]">
          <before text="The White Book"/>
          <before text="The White Book | Shop"/>
          <after text="Genres:"/>
          <after text="Fiction, Poetry"/>
          <after text="Han Kang"/>
          <after text="Deborah Smith"/>
        </place>
        <decoy sample="The White Book | Shop" flanks="- h1" titled="true" route="html[0]/head[0]/title[0]">
          <after text="The White Book"/>
          <after text="Hogarth (May 9)"/>
          <after text="Genres:"/>
          <after text="Fiction, Poetry"/>
        </decoy>
        <decoy sample="The White Book" flanks="title p" titled="true" route="html[0]/body[0]/h1[0].name">
          <before text="The White Book | Shop"/>
          <after text="Hogarth (May 9)"/>
          <after text="Genres:"/>
          <after text="Fiction, Poetry"/>
          <after text="Han Kang"/>
        </decoy>
        <decoy sample="Genres:" flanks="p p" route="html[0]/body[0]/p[1]/b[0]">
          <before text="Hogarth (May 9)"/>
          <before text="The White Book"/>
          <before text="The White Book | Shop"/>
          <after text="Fiction, Poetry"/>
          <after text="Han Kang"/>
          <after text="Deborah Smith"/>
          <after text="Quiet and exact"/>
        </decoy>
        <decoy sample="Fiction, Poetry" label="genres" sure="true" flanks="b li" route="html[0]/body[0]/p[1]">
          <before text="Genres:"/>
          <before text="Hogarth (May 9)"/>
          <before text="The White Book"/>
          <before text="The White Book | Shop"/>
          <after text="Han Kang"/>
          <after text="Deborah Smith"/>
          <after text="Quiet and exact"/>
          <after text="9 stars"/>
        </decoy>
      </spot>
    </field>
    <field name="genres">
      <spot source="#text" weight="4.0" separator=",">
        <place sample="Fiction, Poetry" label="genres" sure="true" flanks="b li" route="html[0]/body[0]/p[1]">
          <before text="Genres:"/>
          <before text="Hogarth (May 9)"/>
          <before text="The White Book"/>
          <before text="The White Book | Shop"/>
          <after text="Han Kang"/>
          <after text="Deborah Smith"/>
          <after text="Quiet and exact"/>
          <after text="9 stars"/>
        </place>
        <decoy sample="Hogarth (May 2016)" flanks="h1 b" route="html[0]/body[0]/p[0]">
          <before text="The White Book"/>
          <before text="The White Book | Shop"/>
          <after text="Genres:"/>
          <after text="Fiction, Poetry"/>
          <after text="Han Kang"/>
          <after text="Deborah Smith"/>
        </decoy>
        <decoy sample="Genres:" flanks="p p" route="html[0]/body[0]/p[1]/b[0]">
          <before text="Hogarth (May 9)"/>
          <before text="The White Book"/>
          <before text="The White Book | Shop"/>
          <after text="Fiction, Poetry"/>
          <after text="Han Kang"/>
          <after text="Deborah Smith"/>
          <after text="Quiet and exact"/>
        </decoy>
        <decoy sample="Han Kang" flanks="p li" route="html[0]/body[0]/ul[0]/li[0]">
          <before text="Fiction, Poetry"/>
          <before text="Genres:"/>
          <before text="Hogarth (May 9)"/>
          <before text="The White Book"/>
          <after text="Deborah Smith"/>
          <after text="Quiet and exact"/>
          <after text="9 stars"/>
          <after text="Too short"/>
        </decoy>
        <decoy sample="Deborah Smith" flanks="li a" route="html[0]/body[0]/ul[0]/li[1]">
          <before text="Han Kang"/>
          <before text="Fiction, Poetry"/>
          <before text="Genres:"/>
          <before text="Hogarth (May 9)"/>
          <after text="Quiet and exact"/>
          <after text="9 stars"/>
          <after text="Too short"/>
          <after text="9 stars"/>
        </decoy>
      </spot>
    </field>
    <field name="people">
      <spot source="#text" weight="1.0" alone="true" rise="2">
        <place sample="Han Kang" flanks="p li" route="html[0]/body[0]/ul[0]/li[0]">
          <before text="Fiction, Poetry"/>
          <before text="Genres:"/>
          <before text="Hogarth (May 9)"/>
          <before text="The White Book"/>
          <after text="Deborah Smith"/>
          <after text="Quiet and exact"/>
          <after text="9 stars"/>
          <after text="Too short"/>
        </place>
        <decoy sample="Genres:" flanks="p p" route="html[0]/body[0]/p[1]/b[0]">
          <before text="Hogarth (May 9)"/>
          <before text="The White Book"/>
          <before text="The White Book | Shop"/>
          <after text="Fiction, Poetry"/>
          <after text="Han Kang"/>
          <after text="Deborah Smith"/>
          <after text="Quiet and exact"/>
        </decoy>
        <decoy sample="Fiction, Poetry" label="genres" sure="true" flanks="b li" route="html[0]/body[0]/p[1]">
          <before text="Genres:"/>
          <before text="Hogarth (May 9)"/>
          <before text="The White Book"/>
          <before text="The White Book | Shop"/>
          <after text="Han Kang"/>
          <after text="Deborah Smith"/>
          <after text="Quiet and exact"/>
          <after text="9 stars"/>
        </decoy>
        <decoy sample="Quiet and exact" flanks="li dd" route="html[0]/body[0]/dl[0].reviews/dt[0]/a[0]">
          <before text="Deborah Smith"/>
          <before text="Han Kang"/>
          <before text="Fiction, Poetry"/>
          <before text="Genres:"/>
          <after text="9 stars"/>
          <after text="Too short"/>
          <after text="9 stars"/>
          <after text="Read it twice"/>
        </decoy>
        <decoy sample="5 stars" label="quietandexact" sure="true" flanks="a a" route="html[0]/body[0]/dl[0].reviews/dd[0]">
          <before text="Quiet and exact"/>
          <before text="Deborah Smith"/>
          <before text="Han Kang"/>
          <before text="Fiction, Poetry"/>
          <after text="Too short"/>
          <after text="9 stars"/>
          <after text="Read it twice"/>
          <after text="9 stars"/>
        </decoy>
      </spot>
    </field>
  </learnt>
</wrapper>
