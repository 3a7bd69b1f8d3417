# A custom effect, which items name as elitemobs:plasma_boots.
isEnabled: true
maxLevel: 3
validSlots: [FEET]
conflicts: [elitemobs:earthquake]
