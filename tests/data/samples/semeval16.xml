<?xml version="1.0" encoding="UTF-8"?>
<Reviews>
  <Review rid="a">
    <sentences>
      <sentence id="a:0">
        <text>The soup is tasty but dear.</text>
        <Opinions>
          <Opinion target="soup" category="FOOD#QUALITY" polarity="positive" from="4" to="8"/>
          <Opinion target="soup" category="FOOD#PRICES" polarity="negative" from="4" to="8"/>
        </Opinions>
      </sentence>
      <sentence id="a:1">
        <text>We’ll be back.</text>
        <Opinions>
          <Opinion target="NULL" category="RESTAURANT#GENERAL" polarity="positive" from="3" to="7"/>
        </Opinions>
      </sentence>
      <sentence id="a:2" OutOfScope="TRUE">
        <text>It rained all day.</text>
      </sentence>
    </sentences>
  </Review>
</Reviews>
