# The look of the global menu. Each crate's own file places its icon.
title: Crates
frameItem: {material: GRAY_STAINED_GLASS_PANE, name: " "}
buttons:
  - {type: NAV_CLOSE, x: 4, y: 2}
