material: BOW
name: '&aBow of the Long Hunt'
lore:
  - '&7Elites come looking for it.'
enchantments:
  - POWER,3
  - elitemobs:hunter,1
itemType: custom
