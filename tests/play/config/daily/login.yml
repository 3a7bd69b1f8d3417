# Added to the default config for the scenarios of live events.
name: Login gift
permission: play.daily
rewards:
  - action: [{item: CAKE}]
