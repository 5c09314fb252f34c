<Reviews>
  <Review rid="a">
    <sentences>
      <sentence id="a:0"><text>The soup is tasty.</text><Opinions/></sentence>
      <sentence id="a:1"><text>So is the bread.</text><Opinions/></sentence>
    </sentences>
    <Opinions>
      <Opinion category="FOOD#QUALITY" polarity="positive"/>
    </Opinions>
  </Review>
</Reviews>
