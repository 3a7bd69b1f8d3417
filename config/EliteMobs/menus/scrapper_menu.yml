# The chance that one scrapped item gives one scrap.
scrapChance: 0.75
