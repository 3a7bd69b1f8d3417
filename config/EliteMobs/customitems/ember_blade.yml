material: NETHERITE_SWORD
name: '&6Ember Blade'
lore:
  - '&7Still warm.'
enchantments:
  - SHARPNESS,6
  - FIRE_ASPECT,2
  - UNBREAKING,3
itemType: unique
