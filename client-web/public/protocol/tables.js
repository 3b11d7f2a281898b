// Generated from the protocol crate. To renew: UPDATE=1 cargo test -p springroom-tests generated

export const PROTOCOL = 1;
export const NAIL_RADIUS = 4.0;
export const XSP_HEADER = "#1.0 *** XSpringies data file";
export const XSP_FORMAT = 2;

/** @type {Record<keyof import("./types.js").MassPatch, import("./types.js").Property>} */
export const MASS_PROPERTIES = {
  x: {"help":"Distance from the left wall.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":null,"whole":false},"label":"X","motion":true,"name":"x","placement":true},
  y: {"help":"Height above the bottom wall.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":null,"whole":false},"label":"Y","motion":true,"name":"y","placement":true},
  vx: {"help":"Velocity to the right.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m/s"},"type":"number","unit":null,"usual":null,"whole":false},"label":"X velocity","motion":true,"name":"vx"},
  vy: {"help":"Velocity upwards.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m/s"},"type":"number","unit":null,"usual":null,"whole":false},"label":"Y velocity","motion":true,"name":"vy"},
  mass: {"help":"How hard it is for springs to move. It also sets the radius.","hidden_by":"hide_mass","kind":{"above":true,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"kg"},"type":"number","unit":null,"usual":[0.1,100.0],"whole":false},"label":"Mass","name":"mass"},
  elasticity: {"help":"The share of its speed that a bounce keeps.","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Elasticity","name":"elasticity"},
  fixed: {"help":"A fixed mass is a nail: only a hand moves it.","kind":{"type":"flag"},"label":"Fixed","name":"fixed"},
  radius: {"help":"Its size for walls, collisions and picking. Unset, it follows from the mass.","kind":{"above":false,"max":10000.0,"min":0.0,"optional":true,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[1.0,60.0],"whole":false},"label":"Radius","name":"radius"},
  velocity_kept: {"help":"Drag: the share of its velocity that it keeps in a time unit.","kind":{"above":false,"max":1.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.5,1.0],"whole":false},"label":"Velocity kept","name":"velocity_kept"},
  rail: {"help":"The only direction in which it can move.","kind":{"options":["none","vertical","horizontal"],"type":"choice"},"label":"Rail","name":"rail"},
  wall_grip: {"help":"The share of its velocity along a wall that a bounce keeps. Unset, it is the elasticity.","kind":{"above":false,"max":1.0,"min":0.0,"optional":true,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Wall grip","name":"wall_grip"},
  soft_wall: {"help":"Makes walls soft: in place of a bounce, the acceleration for each unit of overlap.","kind":{"above":false,"max":null,"min":0.0,"optional":true,"si":{"lengths":0,"symbol":"1/s²"},"type":"number","unit":null,"usual":[0.01,100.0],"whole":false},"label":"Soft wall","name":"soft_wall"},
  clings: {"help":"A soft floor pulls it down as well as pushing it up.","kind":{"type":"flag"},"label":"Clings to the floor","name":"clings"},
  kick_x: {"help":"The speed at which it leaves the left and right walls.","kind":{"above":false,"max":null,"min":0.0,"optional":true,"si":{"lengths":1,"symbol":"m/s"},"type":"number","unit":null,"usual":[0.0,20.0],"whole":false},"label":"Side wall kick","name":"kick_x"},
  kick_y: {"help":"The speed at which it leaves the bottom and top walls.","kind":{"above":false,"max":null,"min":0.0,"optional":true,"si":{"lengths":1,"symbol":"m/s"},"type":"number","unit":null,"usual":[0.0,20.0],"whole":false},"label":"Floor and ceiling kick","name":"kick_y"},
  hover_kick: {"help":"It is held while a pointer is on it, and then let go at a set velocity.","kind":{"type":"flag"},"label":"Hover kick","name":"hover_kick"},
  hover_vx: {"help":"Its velocity to the right after a hover.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m/s"},"type":"number","unit":null,"usual":[-20.0,20.0],"whole":false},"label":"Hover X velocity","name":"hover_vx"},
  hover_vy: {"help":"Its velocity upwards after a hover.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m/s"},"type":"number","unit":null,"usual":[-20.0,20.0],"whole":false},"label":"Hover Y velocity","name":"hover_vy"},
  driver: {"help":"What moves it from outside.","kind":{"options":["none","pointer","sine","load","wander","forage","hop"],"type":"choice"},"label":"Driver","name":"driver"},
  clock: {"help":"The time for which its driver has run, or since it last ate, starved or hopped. It changes as the scene runs.","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":null,"whole":false},"label":"Clock","motion":true,"name":"clock"},
  sine_x: {"help":"Sine: how far it swings to the right.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[-100.0,100.0],"whole":false},"label":"X amplitude","name":"sine_x"},
  sine_y: {"help":"Sine: how far it swings upwards.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[-100.0,100.0],"whole":false},"label":"Y amplitude","name":"sine_y"},
  sine_frequency: {"help":"Sine: cycles in a time unit.","kind":{"above":false,"max":1000000.0,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"Hz"},"type":"number","unit":null,"usual":[0.001,2.0],"whole":false},"label":"Frequency","name":"sine_frequency"},
  load_rate: {"help":"Load: the downward force that is added in each time unit.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"N/s"},"type":"number","unit":null,"usual":[0.0,100.0],"whole":false},"label":"Load rate","name":"load_rate"},
  wander_speed: {"help":"Wander and forage: how lively it is.","kind":{"above":false,"max":1000000.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,5.0],"whole":false},"label":"Speed","name":"wander_speed"},
  patience: {"help":"Hop: the time between two hops. Forage: the time without food that costs a segment.","kind":{"above":true,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"s"},"type":"number","unit":null,"usual":[10.0,2000.0],"whole":false},"label":"Patience","name":"patience"},
  shortest: {"help":"Forage: hunger leaves it at least so many segments, counting the head.","kind":{"above":false,"max":1000.0,"min":1.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[1.0,60.0],"whole":true},"label":"Fewest segments","name":"shortest"},
  longest: {"help":"Forage: with so many segments it is full, and stops looking for food.","kind":{"above":false,"max":1000.0,"min":1.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[1.0,60.0],"whole":true},"label":"Most segments","name":"longest"},
  food: {"help":"Foragers eat it.","kind":{"type":"flag"},"label":"Food","name":"food"},
  locked: {"help":"Only a host can change, drag or delete it.","host_only":true,"kind":{"type":"flag"},"label":"Locked","name":"locked"},
  hide_mass: {"help":"Only a host is told its mass.","host_only":true,"kind":{"type":"flag"},"label":"Hide mass","name":"hide_mass"},
  colour: {"help":"Unset, it takes the theme's.","kind":{"type":"colour"},"label":"Colour","name":"colour"},
  outline: {"help":"It is drawn as an outline, not filled.","kind":{"type":"flag"},"label":"Outline","name":"outline"},
  shape: {"help":"How it is drawn. It always collides as a ball.","kind":{"options":["ball","box","hidden"],"type":"choice"},"label":"Shape","name":"shape"},
  friction: {"help":"Solid contacts: its coefficient of friction. Two things that touch have the smaller of theirs.","kind":{"above":false,"max":100.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.5],"whole":false},"label":"Friction","name":"friction"},
};

/** @type {Record<keyof import("./types.js").SpringPatch, import("./types.js").Property>} */
export const SPRING_PROPERTIES = {
  stiffness: {"help":"Force for each unit of stretch.","hidden_by":"hide_stiffness","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"N/m"},"type":"number","unit":null,"usual":[0.01,1000.0],"whole":false},"label":"Stiffness","name":"stiffness"},
  damping: {"help":"Force for each unit of the speed at which it stretches.","hidden_by":"hide_damping","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"N·s/m"},"type":"number","unit":null,"usual":[0.0,20.0],"whole":false},"label":"Damping","name":"damping"},
  rest_length: {"help":"The length at which it neither pulls nor pushes.","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[0.0,400.0],"whole":false},"label":"Rest length","name":"rest_length","placement":true},
  kind: {"help":"A rope only pulls and a strut only pushes. A rod keeps its length, and a stick corrects it. Seek draws its follower steadily on.","kind":{"options":["spring","rope","strut","stick","seek","rod"],"type":"choice"},"label":"Kind","name":"kind"},
  one_way: {"help":"It moves only its follower, the end that it was drawn to.","kind":{"type":"flag"},"label":"One-way","name":"one_way"},
  rigidity: {"help":"Stick: the share of its length's error that each step takes away.","kind":{"above":false,"max":1.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Rigidity","name":"rigidity"},
  muscle: {"help":"Above 0 it is a muscle: how much of the wave it follows.","kind":{"above":false,"max":1.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Muscle","name":"muscle"},
  muscle_phase: {"help":"Where on the wave it sits, in cycles.","kind":{"above":false,"max":1.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Muscle phase","name":"muscle_phase"},
  breaks_at: {"help":"It snaps above this force.","kind":{"above":false,"max":null,"min":0.0,"optional":true,"si":{"lengths":1,"symbol":"N"},"type":"number","unit":null,"usual":[1.0,10000.0],"whole":false},"label":"Breaks at","name":"breaks_at"},
  broken: {"help":"It has snapped, and does nothing. Going back to the start mends it.","kind":{"type":"flag"},"label":"Broken","motion":true,"name":"broken"},
  locked: {"help":"Only a host can change or delete it.","host_only":true,"kind":{"type":"flag"},"label":"Locked","name":"locked"},
  hide_stiffness: {"help":"Only a host is told its stiffness.","host_only":true,"kind":{"type":"flag"},"label":"Hide stiffness","name":"hide_stiffness"},
  hide_damping: {"help":"Only a host is told its damping.","host_only":true,"kind":{"type":"flag"},"label":"Hide damping","name":"hide_damping"},
  colour: {"help":"Unset, it takes the theme's.","kind":{"type":"colour"},"label":"Colour","name":"colour"},
  style: {"help":"How it is drawn.","kind":{"options":["line","coil","body","hidden","ground"],"type":"choice"},"label":"Style","name":"style"},
  solid: {"help":"Solid contacts: masses collide with it, from either side.","kind":{"type":"flag"},"label":"Solid","name":"solid"},
  thickness: {"help":"Its full width, if it is solid.","kind":{"above":false,"max":10000.0,"min":0.0,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[1.0,40.0],"whole":false},"label":"Thickness","name":"thickness"},
  friction: {"help":"Its coefficient of friction, if it is solid. Two things that touch have the smaller of theirs.","kind":{"above":false,"max":100.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.5],"whole":false},"label":"Friction","name":"friction"},
};

/** @type {Record<keyof import("./types.js").HingePatch, import("./types.js").Property>} */
export const HINGE_PROPERTIES = {
  stiffness: {"help":"Torque for each radian away from the rest angle.","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":2,"symbol":"N·m/rad"},"type":"number","unit":null,"usual":[100.0,1000000.0],"whole":false},"label":"Stiffness","name":"stiffness"},
  damping: {"help":"Torque for each radian that the angle turns in a time unit.","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":2,"symbol":"N·m·s/rad"},"type":"number","unit":null,"usual":[0.0,10000.0],"whole":false},"label":"Damping","name":"damping"},
  rest_angle: {"help":"The angle at which it has no torque.","kind":{"above":false,"max":1000000.0,"min":-1000000.0,"optional":false,"si":null,"type":"number","unit":"°","usual":[0.0,360.0],"whole":false},"label":"Rest angle","name":"rest_angle","placement":true},
  motor_speed: {"help":"With it, a motor turns the angle by so many degrees in a time unit. It needs solid contacts.","kind":{"above":false,"max":1000000.0,"min":-1000000.0,"optional":true,"si":{"lengths":0,"symbol":"°/s"},"type":"number","unit":null,"usual":[-360.0,360.0],"whole":false},"label":"Motor speed","name":"motor_speed"},
  max_torque: {"help":"The most torque that the motor has. Unset, it has no limit.","kind":{"above":false,"max":null,"min":0.0,"optional":true,"si":{"lengths":2,"symbol":"N·m"},"type":"number","unit":null,"usual":[100.0,1000000.0],"whole":false},"label":"Most torque","name":"max_torque"},
  winding: {"help":"About how many half turns it is wound from its rest angle. It changes as the scene runs.","kind":{"above":false,"max":1000000000000000.0,"min":-1000000000000000.0,"optional":false,"si":null,"type":"number","unit":null,"usual":null,"whole":true},"label":"Winding","motion":true,"name":"winding"},
  colour: {"help":"Unset, it takes the theme's.","kind":{"type":"colour"},"label":"Colour","name":"colour"},
  locked: {"help":"Only a host can change or delete it.","host_only":true,"kind":{"type":"flag"},"label":"Locked","name":"locked"},
};

/** @type {Record<keyof import("./types.js").SkinPatch, import("./types.js").Property>} */
export const SKIN_PROPERTIES = {
  pressure: {"help":"The force on each unit of its outline when it is squeezed to half its rest area. With 0 it is only a fill.","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"N/m"},"type":"number","unit":null,"usual":[0.0,200.0],"whole":false},"label":"Pressure","name":"pressure"},
  rest_area: {"help":"The area at which its gas neither pushes nor pulls.","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":2,"symbol":"m²"},"type":"number","unit":null,"usual":[100.0,100000.0],"whole":false},"label":"Rest area","name":"rest_area","placement":true},
  colour: {"help":"Unset, it takes the theme's.","kind":{"type":"colour"},"label":"Colour","name":"colour"},
  locked: {"help":"Only a host can change or delete it.","host_only":true,"kind":{"type":"flag"},"label":"Locked","name":"locked"},
};

/** @type {Record<keyof import("./types.js").SettingsPatch, import("./types.js").Property>} */
export const SETTINGS_PROPERTIES = {
  title: {"help":"The scene's name.","kind":{"longest":80,"type":"text"},"label":"Title","name":"title"},
  description: {"help":"A line on what to try.","kind":{"longest":200,"type":"text"},"label":"Description","name":"description"},
  group: {"help":"The heading under which the gallery lists it.","kind":{"longest":40,"type":"text"},"label":"Group","name":"group"},
  backdrop: {"cosmetic":true,"help":"What is drawn behind the scene. A garden's grass and sky are above the top wall.","kind":{"options":["none","night","paper","garden"],"type":"choice"},"label":"Backdrop","name":"backdrop"},
  colouring: {"cosmetic":true,"help":"Colours links by their tension, or masses by how far their first link is stretched.","kind":{"options":["plain","tension","displacement"],"type":"choice"},"label":"Colouring","name":"colouring"},
  tool: {"help":"The tool that the editor starts with.","kind":{"options":["usual","construct","feed"],"type":"choice"},"label":"Starting tool","name":"tool"},
  instrument: {"help":"The instrument that is open when someone comes in.","kind":{"options":["none","graph","energy"],"type":"choice"},"label":"Starting instrument","name":"instrument"},
  width: {"help":"The distance between the left and right walls.","kind":{"above":false,"max":1000000.0,"min":10.0,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[200.0,3000.0],"whole":false},"label":"Width","name":"width"},
  height: {"help":"The distance between the bottom and top walls.","kind":{"above":false,"max":1000000.0,"min":10.0,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[200.0,3000.0],"whole":false},"label":"Height","name":"height"},
  scale: {"help":"The length that stands for a metre. With it, values are shown and typed in kg, m and s.","kind":{"above":false,"max":1000000000.0,"min":1e-9,"optional":true,"si":null,"type":"number","unit":null,"usual":[1.0,1000.0],"whole":false},"label":"Units in a metre","name":"scale"},
  wall_top: {"help":"Masses bounce off the top wall.","kind":{"type":"flag"},"label":"Top wall","name":"wall_top"},
  wall_left: {"help":"Masses bounce off the left wall.","kind":{"type":"flag"},"label":"Left wall","name":"wall_left"},
  wall_right: {"help":"Masses bounce off the right wall.","kind":{"type":"flag"},"label":"Right wall","name":"wall_right"},
  wall_bottom: {"help":"Masses bounce off the bottom wall.","kind":{"type":"flag"},"label":"Bottom wall","name":"wall_bottom"},
  solid_walls: {"help":"A mass found outside a wall is brought back in. Otherwise walls only keep masses from leaving.","kind":{"type":"flag"},"label":"Solid walls","name":"solid_walls"},
  stickiness: {"help":"How hard the walls hold on to a mass that touches them.","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":1,"symbol":"N"},"type":"number","unit":null,"usual":[0.0,1000.0],"whole":false},"label":"Stickiness","name":"stickiness"},
  viscosity: {"help":"How quickly the air slows every mass.","hidden_by":"hide_viscosity","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"1/s"},"type":"number","unit":null,"usual":[0.0,2.0],"whole":false},"label":"Viscosity","name":"viscosity"},
  collisions: {"help":"Masses bounce off each other.","kind":{"type":"flag"},"label":"Collisions","name":"collisions"},
  gravity: {"help":"Accelerates every mass alike.","kind":{"type":"flag"},"label":"Gravity","name":"gravity"},
  gravity_strength: {"help":"The acceleration of gravity.","hidden_by":"hide_gravity","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m/s²"},"type":"number","unit":null,"usual":[0.0,50.0],"whole":false},"label":"Strength","name":"gravity_strength"},
  gravity_direction: {"help":"Where gravity points: 0 is down and 90 is to the right.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":null,"type":"number","unit":"°","usual":[-180.0,180.0],"whole":false},"label":"Direction","name":"gravity_direction"},
  centre: {"help":"The mass that centring and attraction pull towards. With none, they pull to the middle of the world.","kind":{"type":"mass"},"label":"Centre","name":"centre"},
  centring: {"help":"Draws the centre of mass to the centre, without bending anything.","kind":{"type":"flag"},"label":"Centre of mass","name":"centring"},
  centring_strength: {"help":"Force for each unit of distance from the centre.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":0,"symbol":"N/m"},"type":"number","unit":null,"usual":[0.0,100.0],"whole":false},"label":"Strength","name":"centring_strength"},
  centring_damping: {"help":"Force against the velocity of the centre of mass.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":0,"symbol":"N·s/m"},"type":"number","unit":null,"usual":[0.0,50.0],"whole":false},"label":"Damping","name":"centring_damping"},
  attraction: {"help":"Pulls every mass towards the centre.","kind":{"type":"flag"},"label":"Attraction","name":"attraction"},
  attraction_strength: {"help":"The pull at a distance of 1. Below zero it pushes.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m/s² at 1 m"},"type":"number","unit":null,"usual":[1.0,1000000.0],"whole":false},"label":"Strength","name":"attraction_strength"},
  attraction_exponent: {"help":"How the pull falls off with distance: 0 not at all, 2 as between planets.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,3.0],"whole":false},"label":"Exponent","name":"attraction_exponent"},
  repulsion: {"help":"Pushes masses away from the walls that are on.","kind":{"type":"flag"},"label":"Wall repulsion","name":"repulsion"},
  repulsion_strength: {"help":"The push at a distance of 1.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m/s² at 1 m"},"type":"number","unit":null,"usual":[1.0,100000.0],"whole":false},"label":"Strength","name":"repulsion_strength"},
  repulsion_exponent: {"help":"How the push falls off with distance.","kind":{"above":false,"max":null,"min":null,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,3.0],"whole":false},"label":"Exponent","name":"repulsion_exponent"},
  wave_amplitude: {"help":"How far the wave stretches and shortens muscles, as a share of their rest length.","kind":{"above":false,"max":1.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Amplitude","name":"wave_amplitude"},
  wave_speed: {"help":"Cycles of the wave in one time unit.","kind":{"above":false,"max":1000000.0,"min":-1000000.0,"optional":false,"si":{"lengths":0,"symbol":"Hz"},"type":"number","unit":null,"usual":[0.0,0.5],"whole":false},"label":"Wave speed","name":"wave_speed"},
  wave_reverses: {"help":"Turns the wave round when a mass reaches the side wall that was not reached last.","kind":{"type":"flag"},"label":"Reverse at walls","name":"wave_reverses"},
  wave_phase: {"help":"How far through its cycle the wave is. It changes as the scene runs.","kind":{"above":false,"max":1.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Wave phase","motion":true,"name":"wave_phase"},
  wave_backwards: {"help":"The wave runs the other way. It changes as the scene runs.","kind":{"type":"flag"},"label":"Backwards","motion":true,"name":"wave_backwards"},
  wave_wall: {"help":"The side wall that was reached last. It changes as the scene runs.","kind":{"options":["none","left","right"],"type":"choice"},"label":"Last wall","motion":true,"name":"wave_wall"},
  food_mode: {"help":"Food appears, foragers look for it, and they grow hungry.","kind":{"type":"flag"},"label":"Food mode","name":"food_mode"},
  food_every: {"help":"The time between two pieces of food.","kind":{"above":true,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"s"},"type":"number","unit":null,"usual":[10.0,1000.0],"whole":false},"label":"Food every","name":"food_every"},
  food_most: {"help":"No more appears by itself while so many pieces lie about.","kind":{"above":false,"max":1000.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,30.0],"whole":true},"label":"Most food","name":"food_most"},
  food_clock: {"help":"The time since food last appeared. It changes as the scene runs.","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":null,"whole":false},"label":"Food clock","motion":true,"name":"food_clock"},
  seed: {"help":"All that is random follows from this.","kind":{"above":false,"max":9000000000000000.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":null,"whole":true},"label":"Seed","name":"seed"},
  draws: {"help":"How many random numbers have been drawn. It changes as the scene runs.","kind":{"above":false,"max":9000000000000000.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":null,"whole":true},"label":"Draws","motion":true,"name":"draws"},
  solver: {"help":"How a step is worked out. Only RK4 can be adaptive.","kind":{"options":["rk4","euler","verlet"],"type":"choice"},"label":"Solver","name":"solver"},
  speed: {"cosmetic":true,"help":"Time units that pass in a second of play.","kind":{"above":false,"max":1000.0,"min":0.001,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.1,120.0],"whole":false},"label":"Speed","name":"speed"},
  time_step: {"help":"The time that one solver step covers.","kind":{"above":false,"max":1000.0,"min":1e-9,"optional":false,"si":{"lengths":0,"symbol":"s"},"type":"number","unit":null,"usual":[0.001,1.0],"whole":false},"label":"Time step","name":"time_step"},
  auto_step: {"help":"The simulation keeps the time step short enough for the scene's stiffness and damping.","kind":{"type":"flag"},"label":"Automatic step","name":"auto_step"},
  adaptive: {"help":"The solver sizes each step by its estimated error.","kind":{"type":"flag"},"label":"Adaptive step","name":"adaptive"},
  precision: {"help":"The error that one adaptive step may make.","kind":{"above":false,"max":1000000000000.0,"min":1e-12,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.001,10.0],"whole":false},"label":"Precision","name":"precision"},
  lock_settings: {"help":"Only a host can change the scene's settings, apart from its speed, its grid and the look of its links.","host_only":true,"kind":{"type":"flag"},"label":"Lock the settings","name":"lock_settings"},
  locked_properties: {"help":"The names of properties that only a host can change, with spaces between them.","host_only":true,"kind":{"longest":2000,"type":"text"},"label":"Locked properties","name":"locked_properties"},
  hide_gravity: {"help":"Only a host is told the strength of gravity.","host_only":true,"kind":{"type":"flag"},"label":"Hide gravity","name":"hide_gravity"},
  hide_viscosity: {"help":"Only a host is told the viscosity.","host_only":true,"kind":{"type":"flag"},"label":"Hide viscosity","name":"hide_viscosity"},
  budget: {"help":"The most that the rest lengths of the links that are not locked may add up to.","host_only":true,"kind":{"above":false,"max":null,"min":0.0,"optional":true,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[100.0,10000.0],"whole":false},"label":"Length budget","name":"budget"},
  table_columns: {"help":"The headings of a class's table of results, with semicolons between them.","host_only":true,"kind":{"longest":200,"type":"text"},"label":"Table columns","name":"table_columns"},
  new_mass: {"help":"The mass of a new mass.","kind":{"above":true,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"kg"},"type":"number","unit":null,"usual":[0.1,100.0],"whole":false},"label":"Mass","name":"new_mass","template_for":{"kind":"mass","property":"mass"}},
  new_elasticity: {"help":"The elasticity of a new mass.","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Elasticity","name":"new_elasticity","template_for":{"kind":"mass","property":"elasticity"}},
  new_fixed: {"help":"New masses are nails.","kind":{"type":"flag"},"label":"Fixed","name":"new_fixed","template_for":{"kind":"mass","property":"fixed"}},
  new_radius: {"help":"The radius of a new mass. Unset, it follows from the mass.","kind":{"above":false,"max":10000.0,"min":0.0,"optional":true,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[1.0,60.0],"whole":false},"label":"Radius","name":"new_radius","template_for":{"kind":"mass","property":"radius"}},
  new_velocity_kept: {"help":"The share of its velocity that a new mass keeps in a time unit.","kind":{"above":false,"max":1.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.5,1.0],"whole":false},"label":"Velocity kept","name":"new_velocity_kept","template_for":{"kind":"mass","property":"velocity_kept"}},
  new_wall_grip: {"help":"The wall grip of a new mass.","kind":{"above":false,"max":1.0,"min":0.0,"optional":true,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Wall grip","name":"new_wall_grip","template_for":{"kind":"mass","property":"wall_grip"}},
  new_stiffness: {"help":"The stiffness of a new spring.","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"N/m"},"type":"number","unit":null,"usual":[0.01,1000.0],"whole":false},"label":"Stiffness","name":"new_stiffness","template_for":{"kind":"spring","property":"stiffness"}},
  new_damping: {"help":"The damping of a new spring.","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"N·s/m"},"type":"number","unit":null,"usual":[0.0,20.0],"whole":false},"label":"Damping","name":"new_damping","template_for":{"kind":"spring","property":"damping"}},
  new_breaks_at: {"help":"The force at which a new spring snaps.","kind":{"above":false,"max":null,"min":0.0,"optional":true,"si":{"lengths":1,"symbol":"N"},"type":"number","unit":null,"usual":[1.0,10000.0],"whole":false},"label":"Breaks at","name":"new_breaks_at","template_for":{"kind":"spring","property":"breaks_at"}},
  show_springs: {"cosmetic":true,"help":"Springs are drawn.","kind":{"type":"flag"},"label":"Show springs","name":"show_springs"},
  grid_snap: {"cosmetic":true,"help":"Masses placed by hand land on the grid.","kind":{"type":"flag"},"label":"Grid snap","name":"grid_snap"},
  grid_size: {"cosmetic":true,"help":"The distance between the grid's lines.","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[5.0,100.0],"whole":false},"label":"Grid size","name":"grid_size"},
  autoplay: {"help":"Opened from the gallery, it starts to run by itself.","kind":{"type":"flag"},"label":"Starts running","name":"autoplay"},
  table_quantities: {"help":"What each of `table_columns` holds, as in `mass;period`. Left empty, that is inferred from English headings.","host_only":true,"kind":{"longest":200,"type":"text"},"label":"Column quantities","name":"table_quantities"},
  contacts: {"help":"Classic contacts are XSpringies'. Solid ones have rigid rods, solid links, friction and true bounces.","kind":{"options":["classic","solid"],"type":"choice"},"label":"Contacts","name":"contacts"},
  wall_friction: {"help":"Solid contacts: the walls' coefficient of friction.","kind":{"above":false,"max":100.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.5],"whole":false},"label":"Wall friction","name":"wall_friction"},
  self_collisions: {"help":"Solid contacts: the pieces of one structure hit each other.","kind":{"type":"flag"},"label":"Self-collisions","name":"self_collisions"},
};

/** @type {Required<import("./types.js").MassPartsPatch>} */
export const MASS_PART_DEFAULTS = {"clings":false,"clock":0.0,"colour":null,"driver":"none","food":false,"friction":0.5,"hide_mass":false,"hover_kick":false,"hover_vx":0.0,"hover_vy":-10.0,"kick_x":null,"kick_y":null,"load_rate":1.0,"locked":false,"longest":20.0,"outline":false,"patience":600.0,"radius":null,"rail":"none","shape":"ball","shortest":3.0,"sine_frequency":0.1,"sine_x":0.0,"sine_y":20.0,"soft_wall":null,"velocity_kept":1.0,"wall_grip":null,"wander_speed":0.5};

/** @type {Required<import("./types.js").SpringPartsPatch>} */
export const SPRING_PART_DEFAULTS = {"breaks_at":null,"broken":false,"colour":null,"friction":0.5,"hide_damping":false,"hide_stiffness":false,"kind":"spring","locked":false,"muscle":0.0,"muscle_phase":0.0,"one_way":false,"rigidity":1.0,"solid":false,"style":"line","thickness":4.0};

/** The kinds of object, in the order in which they are added. A reference holds a mass's id, or a list of them. */
export const KINDS = /** @type {const} */ ({
  mass: { list: "masses", references: [], properties: MASS_PROPERTIES, defaults: MASS_PART_DEFAULTS },
  spring: { list: "springs", references: ["a","b"], properties: SPRING_PROPERTIES, defaults: SPRING_PART_DEFAULTS },
  hinge: { list: "hinges", references: ["a","pivot","b"], properties: HINGE_PROPERTIES, defaults: {} },
  skin: { list: "skins", references: ["masses"], properties: SKIN_PROPERTIES, defaults: {} },
});
