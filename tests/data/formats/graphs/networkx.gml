graph [
  directed 1
  node [
    id 0
    label "pump"
  ]
  node [
    id 1
    label "valve"
  ]
  node [
    id 2
    label "tank"
  ]
  node [
    id 3
    label "drain"
  ]
  node [
    id 4
    label "sewer"
  ]
  edge [
    source 0
    target 1
    weight 1.5
    bore 2
  ]
  edge [
    source 1
    target 2
    weight 1.5
    bore 2
  ]
  edge [
    source 2
    target 0
    weight 1.5
    bore 2
  ]
  edge [
    source 2
    target 3
    weight 1.5
    bore 2
  ]
  edge [
    source 3
    target 4
    weight 1.5
    bore 2
  ]
  edge [
    source 4
    target 3
    weight 1.5
    bore 2
  ]
]
