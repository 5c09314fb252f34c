<?xml version="1.0" encoding="UTF-8"?>
<sentences>
  <sentence id="1">
    <text>The crêpes were thin &amp; the cider was flat.</text>
    <aspectTerms>
      <aspectTerm term="crêpes" polarity="positive" from="4" to="10"/>
      <aspectTerm term="cider" polarity="negative" from="27" to="32"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="conflict"/>
    </aspectCategories>
  </sentence>
  <sentence id="2">
    <text> We came by tram.</text>
  </sentence>
</sentences>
