"""A page of plain notes, with a title over each paragraph and few definitions."""

TREES = """Trees, week 2

Alder
grows beside rivers and in wet ground
timber lasts for centuries under water
roots fix nitrogen with the help of bacteria

Birch
first to colonise heath after a fire
sap is tapped in early spring for wine
seldom lives beyond eighty years

Yew
every part is poisonous except the red flesh
staves were cut for medieval longbows
often planted in old churchyards

Hazel
coppiced about every seven years for hurdles
nuts feed dormice through the autumn
catkins open as early as February

Cures
nettle sting - dock leaf
wasp sting - vinegar
sunburn - aloe gel
toothache - clove oil
"""
