// Generated from the protocol crate. To renew: UPDATE=1 cargo test -p springroom-tests generated

export const PROTOCOL = 1;
export const NAIL_RADIUS = 4;
export const XSP_HEADER = "#1.0 *** XSpringies data file";

/** @type {Record<keyof import("./types.js").MassPatch, import("./types.js").Property>} */
export const MASS_PROPERTIES = {
  x: {"help":"Distance from the left wall.","kind":{"above":false,"max":null,"min":null,"type":"number","unit":null,"usual":null},"label":"X","name":"x"},
  y: {"help":"Height above the bottom wall.","kind":{"above":false,"max":null,"min":null,"type":"number","unit":null,"usual":null},"label":"Y","name":"y"},
  vx: {"help":"Velocity to the right.","kind":{"above":false,"max":null,"min":null,"type":"number","unit":null,"usual":null},"label":"X velocity","name":"vx"},
  vy: {"help":"Velocity upwards.","kind":{"above":false,"max":null,"min":null,"type":"number","unit":null,"usual":null},"label":"Y velocity","name":"vy"},
  mass: {"help":"How hard it is for springs to move. It also sets the radius.","kind":{"above":true,"max":null,"min":0.0,"type":"number","unit":null,"usual":[0.1,100.0]},"label":"Mass","name":"mass"},
  elasticity: {"help":"The share of its speed that a bounce keeps.","kind":{"above":false,"max":null,"min":0.0,"type":"number","unit":null,"usual":[0.0,1.0]},"label":"Elasticity","name":"elasticity"},
  fixed: {"help":"A fixed mass is a nail: only a hand moves it.","kind":{"type":"flag"},"label":"Fixed","name":"fixed"},
};

/** @type {Record<keyof import("./types.js").SpringPatch, import("./types.js").Property>} */
export const SPRING_PROPERTIES = {
  stiffness: {"help":"Force for each unit of stretch.","kind":{"above":false,"max":null,"min":0.0,"type":"number","unit":null,"usual":[0.1,1000.0]},"label":"Stiffness","name":"stiffness"},
  damping: {"help":"Force for each unit of the speed at which it stretches.","kind":{"above":false,"max":null,"min":0.0,"type":"number","unit":null,"usual":[0.0,20.0]},"label":"Damping","name":"damping"},
  rest_length: {"help":"The length at which it neither pulls nor pushes.","kind":{"above":false,"max":null,"min":0.0,"type":"number","unit":null,"usual":[0.0,400.0]},"label":"Rest length","name":"rest_length"},
};

/** @type {Record<keyof import("./types.js").SettingsPatch, import("./types.js").Property>} */
export const SETTINGS_PROPERTIES = {
  title: {"help":"The scene's name.","kind":{"longest":80,"type":"text"},"label":"Title","name":"title"},
  description: {"help":"A line on what to try.","kind":{"longest":200,"type":"text"},"label":"Description","name":"description"},
  width: {"help":"The distance between the left and right walls.","kind":{"above":false,"max":1000000.0,"min":10.0,"type":"number","unit":null,"usual":[200.0,3000.0]},"label":"Width","name":"width"},
  height: {"help":"The distance between the bottom and top walls.","kind":{"above":false,"max":1000000.0,"min":10.0,"type":"number","unit":null,"usual":[200.0,3000.0]},"label":"Height","name":"height"},
  wall_top: {"help":"Masses bounce off the top wall.","kind":{"type":"flag"},"label":"Top wall","name":"wall_top"},
  wall_left: {"help":"Masses bounce off the left wall.","kind":{"type":"flag"},"label":"Left wall","name":"wall_left"},
  wall_right: {"help":"Masses bounce off the right wall.","kind":{"type":"flag"},"label":"Right wall","name":"wall_right"},
  wall_bottom: {"help":"Masses bounce off the bottom wall.","kind":{"type":"flag"},"label":"Bottom wall","name":"wall_bottom"},
  stickiness: {"help":"How hard the walls hold on to a mass that touches them.","kind":{"above":false,"max":null,"min":0.0,"type":"number","unit":null,"usual":[0.0,1000.0]},"label":"Stickiness","name":"stickiness"},
  viscosity: {"help":"How quickly the air slows every mass.","kind":{"above":false,"max":null,"min":0.0,"type":"number","unit":null,"usual":[0.0,2.0]},"label":"Viscosity","name":"viscosity"},
  collisions: {"help":"Masses bounce off each other.","kind":{"type":"flag"},"label":"Collisions","name":"collisions"},
  gravity: {"help":"Accelerates every mass alike.","kind":{"type":"flag"},"label":"Gravity","name":"gravity"},
  gravity_strength: {"help":"The acceleration of gravity.","kind":{"above":false,"max":null,"min":null,"type":"number","unit":null,"usual":[0.0,50.0]},"label":"Strength","name":"gravity_strength"},
  gravity_direction: {"help":"Where gravity points: 0 is down and 90 is to the right.","kind":{"above":false,"max":null,"min":null,"type":"number","unit":"°","usual":[-180.0,180.0]},"label":"Direction","name":"gravity_direction"},
  centre: {"help":"The mass that centring and attraction pull towards. With none, they pull to the middle of the world.","kind":{"type":"mass"},"label":"Centre","name":"centre"},
  centring: {"help":"Draws the centre of mass to the centre, without bending anything.","kind":{"type":"flag"},"label":"Centre of mass","name":"centring"},
  centring_strength: {"help":"Force for each unit of distance from the centre.","kind":{"above":false,"max":null,"min":null,"type":"number","unit":null,"usual":[0.0,100.0]},"label":"Strength","name":"centring_strength"},
  centring_damping: {"help":"Force against the velocity of the centre of mass.","kind":{"above":false,"max":null,"min":null,"type":"number","unit":null,"usual":[0.0,50.0]},"label":"Damping","name":"centring_damping"},
  attraction: {"help":"Pulls every mass towards the centre.","kind":{"type":"flag"},"label":"Attraction","name":"attraction"},
  attraction_strength: {"help":"The pull at a distance of 1. Below zero it pushes.","kind":{"above":false,"max":null,"min":null,"type":"number","unit":null,"usual":[1.0,1000000.0]},"label":"Strength","name":"attraction_strength"},
  attraction_exponent: {"help":"How the pull falls off with distance: 0 not at all, 2 as between planets.","kind":{"above":false,"max":null,"min":null,"type":"number","unit":null,"usual":[0.0,3.0]},"label":"Exponent","name":"attraction_exponent"},
  repulsion: {"help":"Pushes masses away from the walls that are on.","kind":{"type":"flag"},"label":"Wall repulsion","name":"repulsion"},
  repulsion_strength: {"help":"The push at a distance of 1.","kind":{"above":false,"max":null,"min":null,"type":"number","unit":null,"usual":[1.0,100000.0]},"label":"Strength","name":"repulsion_strength"},
  repulsion_exponent: {"help":"How the push falls off with distance.","kind":{"above":false,"max":null,"min":null,"type":"number","unit":null,"usual":[0.0,3.0]},"label":"Exponent","name":"repulsion_exponent"},
  speed: {"help":"Time units that pass in a second of play.","kind":{"above":false,"max":1000.0,"min":0.001,"type":"number","unit":null,"usual":[0.1,30.0]},"label":"Speed","name":"speed"},
  time_step: {"help":"The time that one solver step covers.","kind":{"above":false,"max":1000.0,"min":1e-9,"type":"number","unit":null,"usual":[0.001,0.5]},"label":"Time step","name":"time_step"},
  auto_step: {"help":"The room keeps the time step short enough for the scene's stiffness and damping.","kind":{"type":"flag"},"label":"Automatic step","name":"auto_step"},
  adaptive: {"help":"The solver sizes each step by its estimated error.","kind":{"type":"flag"},"label":"Adaptive step","name":"adaptive"},
  precision: {"help":"The error that one adaptive step may make.","kind":{"above":false,"max":1000000000000.0,"min":1e-12,"type":"number","unit":null,"usual":[0.001,10.0]},"label":"Precision","name":"precision"},
  new_mass: {"help":"The mass of a new mass.","kind":{"above":true,"max":null,"min":0.0,"type":"number","unit":null,"usual":[0.1,100.0]},"label":"Mass","name":"new_mass"},
  new_elasticity: {"help":"The elasticity of a new mass.","kind":{"above":false,"max":null,"min":0.0,"type":"number","unit":null,"usual":[0.0,1.0]},"label":"Elasticity","name":"new_elasticity"},
  new_fixed: {"help":"New masses are nails.","kind":{"type":"flag"},"label":"Fixed","name":"new_fixed"},
  new_stiffness: {"help":"The stiffness of a new spring.","kind":{"above":false,"max":null,"min":0.0,"type":"number","unit":null,"usual":[0.1,1000.0]},"label":"Stiffness","name":"new_stiffness"},
  new_damping: {"help":"The damping of a new spring.","kind":{"above":false,"max":null,"min":0.0,"type":"number","unit":null,"usual":[0.0,20.0]},"label":"Damping","name":"new_damping"},
  show_springs: {"help":"Springs are drawn.","kind":{"type":"flag"},"label":"Show springs","name":"show_springs"},
  grid_snap: {"help":"Masses placed by hand land on the grid.","kind":{"type":"flag"},"label":"Grid snap","name":"grid_snap"},
  grid_size: {"help":"The distance between the grid's lines.","kind":{"above":false,"max":null,"min":0.0,"type":"number","unit":null,"usual":[5.0,100.0]},"label":"Grid size","name":"grid_size"},
};
