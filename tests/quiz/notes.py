"""Study material of several kinds, written for these tests."""

CHAPTER = """# Rivers and Their Work

## The Water Cycle

Water moves endlessly between sea, air and land. Evaporation is the change of liquid water into vapour under the heat of
the sun. Plants release vapour through pores in their leaves in a process called transpiration. Condensation is the
formation of droplets as rising air cools. Precipitation is the fall of rain, snow or hail from clouds to the ground.
Infiltration, also called percolation, is the soaking of surface water into the soil. This is shown in Figure 3.

## Erosion

Erosion is the wearing away of a bed and its banks. Rivers erode in four ways: abrasion, attrition, cavitation and
corrosion. Abrasion is the scraping of the bed by stones that the current drags along. Attrition is the rounding of
pebbles as they knock against each other. Cavitation is the shock that collapsing bubbles send into cracks in the rock.
Corrosion is the dissolving of limestone by weak acids. As mentioned above, corrosion needs no fast current at all.

## Transport

The current carries its load by traction, saltation and suspension. During traction, heavy boulders roll slowly along
the bottom of the channel in times of flood. During saltation, grains of sand bounce downstream in a series of short
hops. During suspension, fine clay and silt travel within the flow and turn the water brown. These depend on speed.

## Landforms

A meander is a wide bend that a river cuts across flat land. An estuary is a tidal mouth where fresh water mixes with
the sea. A levee is a raised bank that repeated floods build beside the channel. A narrow valley with steep rocky walls
is called a gorge. A delta is a fan of sediment that grows outward from a coast. Sometimes a flood cuts through the neck
of a bend and leaves a curved pool behind. This pool is called an oxbow lake. A tributary is a stream that flows into a
larger one.
"""

LECTURE_NOTES = """# Econ week 4

Note: exam moved to the small hall on Friday

## Market structures

- **Monopoly**: one seller with no close substitutes
- **Oligopoly**: a few large firms that watch each other's prices
- **Monopsony** - a single buyer facing many sellers
- **Duopoly**: exactly two firms sharing a market
- **Cartel**: rival producers who agree to fix output

## Costs

| Term | Meaning |
| --- | --- |
| Fixed cost | spending that stays level whatever the output |
| Marginal cost | spending needed to make one more unit |
| Sunk cost | money already spent and beyond recovery |
| Opportunity cost | value of the best alternative given up |
"""

FOUR_TERMS = """# Soils

Soil is the loose top layer of the ground in which plants root. Clay soil is a heavy soil that holds water. Humus is the
dark remains of rotted leaves. Leaching is the washing of minerals down through the ground.
"""

HISTORY = """# The Reform Years in Valdoria

Queen Ilse Marden came to the throne in 1821 with an empty treasury. The Salt Act doubled the duty on salt shipped from
the coastal marshes to inland towns. The Harbour Act closed the southern ports to foreign fishing boats. The Press Act
required every printer to buy a yearly licence from the crown. The Militia Act obliged each village to arm and feed ten
soldiers through the winter. The act was hated. In 1824, weavers burned the customs house at Orlen in a riot
known as the
Winter Rising. Parliament repealed the Salt Act in 1827 after three failed harvests. The Press Act lasted until 1833.
"""

GERMAN = """# Die Zelle

Die Zelle ist die kleinste Einheit des Lebens.
Der Zellkern ist der Ort, an dem die Erbinformation gespeichert wird.
Das Mitochondrium ist das Organell, das durch Atmung Energie bereitstellt. Das Ribosom ist ein Teilchen, an dem Proteine
aus Aminosäuren gebildet werden. Die Vakuole ist ein mit Saft gefüllter Raum, der Wasser und Farbstoffe speichert.
Der Chloroplast ist das grüne Organell, in dem die Photosynthese abläuft. Die äußere feste Hülle der Pflanzen nennt man
Zellwand. Dies zeigt auch die Abbildung.
"""

SPANISH = """# El relieve

Una meseta es una llanura elevada sobre el nivel del mar. Un valle es una depresión alargada entre dos montañas.
Una península es una porción de tierra rodeada de agua por todas partes menos por una. Un golfo es una gran entrada del
mar en la costa. Un archipiélago es un conjunto de islas cercanas entre sí. Una serie de montañas unidas se llama
cordillera.
"""

JAPANESE = """# 細胞

葉緑体とは、光のエネルギーを使って糖を作る小器官である。
ミトコンドリアとは、呼吸によってエネルギーを取り出す小器官である。
リボソームとは、アミノ酸からタンパク質を合成する粒子である。
液胞とは、水や色素をたくわえる大きな袋である。
細胞壁とは、植物の形を支える外側の固い層である。
"""

ESSAY = """Coastal marshes absorb the force of storm waves before they reach nearby towns.

Upland forests hold the thin soil of steep slopes through heavy winter rain.

Peat bogs contain the remains of mosses that died thousands of years ago.

Chalk meadows provide the nectar on which many rare blue butterflies feed.

Coral reefs protect the young of countless fish from larger hunting predators.
"""

FORMULAS = """oscillations
- pendulum: T = 2π sqrt(L/g)
- spring: F = -kx
"""

USES = ("Barrel staves", "Tool handles", "Water pipes", "Long bows")
TABLE = """# Timber trees

| Tree | Fruit | Old use |
| --- | --- | --- |
| Oak | Acorn | Barrel staves |
| Ash | Winged key | Tool handles |
| Elm | Papery disc | Water pipes |
| Yew | Red berry | Long bows |
"""
