// Generated from the protocol crate. To renew: UPDATE=1 cargo test -p springroom-tests generated

export const PROTOCOL = 1;
export const NAIL_RADIUS = 4.0;
export const XSP_HEADER = "#1.0 *** XSpringies data file";
export const XSP_FORMAT = 3;

/** @type {Record<keyof import("./types.js").MassPatch, import("./types.js").Property>} */
export const MASS_PROPERTIES = {
  x: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":null,"whole":false},"label":"X","motion":true,"name":"x","placement":true},
  y: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":null,"whole":false},"label":"Y","motion":true,"name":"y","placement":true},
  vx: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m/s"},"type":"number","unit":null,"usual":null,"whole":false},"label":"X velocity","motion":true,"name":"vx"},
  vy: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m/s"},"type":"number","unit":null,"usual":null,"whole":false},"label":"Y velocity","motion":true,"name":"vy"},
  mass: {"help":"","hidden_by":"hide_mass","kind":{"above":true,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"kg"},"type":"number","unit":null,"usual":[0.1,100.0],"whole":false},"label":"Mass","name":"mass"},
  elasticity: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Elasticity","name":"elasticity"},
  fixed: {"help":"","kind":{"type":"flag"},"label":"Fixed","name":"fixed"},
  radius: {"help":"","kind":{"above":false,"max":10000.0,"min":0.0,"optional":true,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[1.0,60.0],"whole":false},"label":"Radius","name":"radius"},
  velocity_kept: {"help":"","kind":{"above":false,"max":1.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.5,1.0],"whole":false},"label":"Velocity kept","name":"velocity_kept"},
  rail: {"help":"","kind":{"options":["none","vertical","horizontal"],"type":"choice"},"label":"Rail","name":"rail"},
  wall_grip: {"help":"","kind":{"above":false,"max":1.0,"min":0.0,"optional":true,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Wall grip","name":"wall_grip"},
  soft_wall: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":true,"si":{"lengths":0,"symbol":"1/s²"},"type":"number","unit":null,"usual":[0.01,100.0],"whole":false},"label":"Soft wall","name":"soft_wall"},
  clings: {"help":"","kind":{"type":"flag"},"label":"Clings to the floor","name":"clings"},
  kick_x: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":true,"si":{"lengths":1,"symbol":"m/s"},"type":"number","unit":null,"usual":[0.0,20.0],"whole":false},"label":"Side wall kick","name":"kick_x"},
  kick_y: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":true,"si":{"lengths":1,"symbol":"m/s"},"type":"number","unit":null,"usual":[0.0,20.0],"whole":false},"label":"Floor and ceiling kick","name":"kick_y"},
  hover_kick: {"help":"","kind":{"type":"flag"},"label":"Hover kick","name":"hover_kick"},
  hover_vx: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m/s"},"type":"number","unit":null,"usual":[-20.0,20.0],"whole":false},"label":"Hover X velocity","name":"hover_vx"},
  hover_vy: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m/s"},"type":"number","unit":null,"usual":[-20.0,20.0],"whole":false},"label":"Hover Y velocity","name":"hover_vy"},
  driver: {"help":"","kind":{"options":["none","pointer","sine","load","wander","forage","hop","pulse"],"type":"choice"},"label":"Driver","name":"driver"},
  clock: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":null,"whole":false},"label":"Clock","motion":true,"name":"clock"},
  sine_x: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[-100.0,100.0],"whole":false},"label":"X amplitude","name":"sine_x"},
  sine_y: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[-100.0,100.0],"whole":false},"label":"Y amplitude","name":"sine_y"},
  sine_frequency: {"help":"","kind":{"above":false,"max":1000000.0,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"Hz"},"type":"number","unit":null,"usual":[0.001,2.0],"whole":false},"label":"Frequency","name":"sine_frequency"},
  load_rate: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"N/s"},"type":"number","unit":null,"usual":[0.0,100.0],"whole":false},"label":"Load rate","name":"load_rate"},
  wander_speed: {"help":"","kind":{"above":false,"max":1000000.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,5.0],"whole":false},"label":"Speed","name":"wander_speed"},
  patience: {"help":"","kind":{"above":true,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"s"},"type":"number","unit":null,"usual":[10.0,2000.0],"whole":false},"label":"Patience","name":"patience"},
  shortest: {"help":"","kind":{"above":false,"max":1000.0,"min":1.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[1.0,60.0],"whole":true},"label":"Fewest segments","name":"shortest"},
  longest: {"help":"","kind":{"above":false,"max":1000.0,"min":1.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[1.0,60.0],"whole":true},"label":"Most segments","name":"longest"},
  food: {"help":"","kind":{"type":"flag"},"label":"Food","name":"food"},
  locked: {"help":"","host_only":true,"kind":{"type":"flag"},"label":"Locked","name":"locked"},
  hide_mass: {"help":"","host_only":true,"kind":{"type":"flag"},"label":"Hide mass","name":"hide_mass"},
  colour: {"help":"","kind":{"type":"colour"},"label":"Colour","name":"colour"},
  outline: {"help":"","kind":{"type":"flag"},"label":"Outline","name":"outline"},
  shape: {"help":"","kind":{"options":["ball","box","hidden","weight","cart","block","clamp","ring"],"type":"choice"},"label":"Shape","name":"shape"},
  friction: {"help":"","kind":{"above":false,"max":100.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.5],"whole":false},"label":"Friction","name":"friction"},
  name: {"help":"","kind":{"longest":40,"type":"text"},"label":"Name","name":"name"},
};

/** @type {Record<keyof import("./types.js").SpringPatch, import("./types.js").Property>} */
export const SPRING_PROPERTIES = {
  stiffness: {"help":"","hidden_by":"hide_stiffness","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"N/m"},"type":"number","unit":null,"usual":[0.01,1000.0],"whole":false},"label":"Stiffness","name":"stiffness"},
  damping: {"help":"","hidden_by":"hide_damping","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"N·s/m"},"type":"number","unit":null,"usual":[0.0,20.0],"whole":false},"label":"Damping","name":"damping"},
  rest_length: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[0.0,400.0],"whole":false},"label":"Rest length","name":"rest_length","placement":true},
  kind: {"help":"","kind":{"options":["spring","rope","strut","stick","seek","rod"],"type":"choice"},"label":"Kind","name":"kind"},
  one_way: {"help":"","kind":{"type":"flag"},"label":"One-way","name":"one_way"},
  rigidity: {"help":"","kind":{"above":false,"max":1.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Rigidity","name":"rigidity"},
  muscle: {"help":"","kind":{"above":false,"max":1.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Muscle","name":"muscle"},
  muscle_phase: {"help":"","kind":{"above":false,"max":1.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Muscle phase","name":"muscle_phase"},
  breaks_at: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":true,"si":{"lengths":1,"symbol":"N"},"type":"number","unit":null,"usual":[1.0,10000.0],"whole":false},"label":"Breaks at","name":"breaks_at"},
  broken: {"help":"","kind":{"type":"flag"},"label":"Broken","motion":true,"name":"broken"},
  locked: {"help":"","host_only":true,"kind":{"type":"flag"},"label":"Locked","name":"locked"},
  hide_stiffness: {"help":"","host_only":true,"kind":{"type":"flag"},"label":"Hide stiffness","name":"hide_stiffness"},
  hide_damping: {"help":"","host_only":true,"kind":{"type":"flag"},"label":"Hide damping","name":"hide_damping"},
  colour: {"help":"","kind":{"type":"colour"},"label":"Colour","name":"colour"},
  style: {"help":"","kind":{"options":["line","coil","body","hidden","ground","pole","plank","cord"],"type":"choice"},"label":"Style","name":"style"},
  solid: {"help":"","kind":{"type":"flag"},"label":"Solid","name":"solid"},
  thickness: {"help":"","kind":{"above":false,"max":10000.0,"min":0.0,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[1.0,40.0],"whole":false},"label":"Thickness","name":"thickness"},
  friction: {"help":"","kind":{"above":false,"max":100.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.5],"whole":false},"label":"Friction","name":"friction"},
  name: {"help":"","kind":{"longest":40,"type":"text"},"label":"Name","name":"name"},
};

/** @type {Record<keyof import("./types.js").HingePatch, import("./types.js").Property>} */
export const HINGE_PROPERTIES = {
  stiffness: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":2,"symbol":"N·m/rad"},"type":"number","unit":null,"usual":[100.0,1000000.0],"whole":false},"label":"Stiffness","name":"stiffness"},
  damping: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":2,"symbol":"N·m·s/rad"},"type":"number","unit":null,"usual":[0.0,10000.0],"whole":false},"label":"Damping","name":"damping"},
  rest_angle: {"help":"","kind":{"above":false,"max":1000000.0,"min":-1000000.0,"optional":false,"si":null,"type":"number","unit":"°","usual":[0.0,360.0],"whole":false},"label":"Rest angle","name":"rest_angle","placement":true},
  motor_speed: {"help":"","kind":{"above":false,"max":1000000.0,"min":-1000000.0,"optional":true,"si":{"lengths":0,"symbol":"°/s"},"type":"number","unit":null,"usual":[-360.0,360.0],"whole":false},"label":"Motor speed","name":"motor_speed"},
  max_torque: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":true,"si":{"lengths":2,"symbol":"N·m"},"type":"number","unit":null,"usual":[100.0,1000000.0],"whole":false},"label":"Most torque","name":"max_torque"},
  winding: {"help":"","kind":{"above":false,"max":1000000000000000.0,"min":-1000000000000000.0,"optional":false,"si":null,"type":"number","unit":null,"usual":null,"whole":true},"label":"Winding","motion":true,"name":"winding"},
  colour: {"help":"","kind":{"type":"colour"},"label":"Colour","name":"colour"},
  locked: {"help":"","host_only":true,"kind":{"type":"flag"},"label":"Locked","name":"locked"},
  name: {"help":"","kind":{"longest":40,"type":"text"},"label":"Name","name":"name"},
};

/** @type {Record<keyof import("./types.js").SkinPatch, import("./types.js").Property>} */
export const SKIN_PROPERTIES = {
  pressure: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"N/m"},"type":"number","unit":null,"usual":[0.0,200.0],"whole":false},"label":"Pressure","name":"pressure"},
  rest_area: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":2,"symbol":"m²"},"type":"number","unit":null,"usual":[100.0,100000.0],"whole":false},"label":"Rest area","name":"rest_area","placement":true},
  colour: {"help":"","kind":{"type":"colour"},"label":"Colour","name":"colour"},
  locked: {"help":"","host_only":true,"kind":{"type":"flag"},"label":"Locked","name":"locked"},
  name: {"help":"","kind":{"longest":40,"type":"text"},"label":"Name","name":"name"},
};

/** @type {Record<keyof import("./types.js").SettingsPatch, import("./types.js").Property>} */
export const SETTINGS_PROPERTIES = {
  title: {"help":"","kind":{"longest":80,"type":"text"},"label":"Title","name":"title"},
  description: {"help":"","kind":{"longest":200,"type":"text"},"label":"Description","name":"description"},
  group: {"help":"","kind":{"longest":40,"type":"text"},"label":"Group","name":"group"},
  backdrop: {"cosmetic":true,"help":"","kind":{"options":["none","night","paper","garden","lab"],"type":"choice"},"label":"Backdrop","name":"backdrop"},
  colouring: {"cosmetic":true,"help":"","kind":{"options":["plain","tension","displacement"],"type":"choice"},"label":"Colouring","name":"colouring"},
  tool: {"help":"","kind":{"options":["usual","construct","feed"],"type":"choice"},"label":"Starting tool","name":"tool"},
  instrument: {"help":"","kind":{"options":["none","graph","energy"],"type":"choice"},"label":"Starting instrument","name":"instrument"},
  width: {"help":"","kind":{"above":false,"max":1000000.0,"min":10.0,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[200.0,3000.0],"whole":false},"label":"Width","name":"width"},
  height: {"help":"","kind":{"above":false,"max":1000000.0,"min":10.0,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[200.0,3000.0],"whole":false},"label":"Height","name":"height"},
  scale: {"help":"","kind":{"above":false,"max":1000000000.0,"min":1e-9,"optional":true,"si":null,"type":"number","unit":null,"usual":[1.0,1000.0],"whole":false},"label":"Units in a metre","name":"scale"},
  wall_top: {"help":"","kind":{"type":"flag"},"label":"Top wall","name":"wall_top"},
  wall_left: {"help":"","kind":{"type":"flag"},"label":"Left wall","name":"wall_left"},
  wall_right: {"help":"","kind":{"type":"flag"},"label":"Right wall","name":"wall_right"},
  wall_bottom: {"help":"","kind":{"type":"flag"},"label":"Bottom wall","name":"wall_bottom"},
  solid_walls: {"help":"","kind":{"type":"flag"},"label":"Solid walls","name":"solid_walls"},
  stickiness: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":1,"symbol":"N"},"type":"number","unit":null,"usual":[0.0,1000.0],"whole":false},"label":"Stickiness","name":"stickiness"},
  viscosity: {"help":"","hidden_by":"hide_viscosity","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"1/s"},"type":"number","unit":null,"usual":[0.0,2.0],"whole":false},"label":"Viscosity","name":"viscosity"},
  collisions: {"help":"","kind":{"type":"flag"},"label":"Collisions","name":"collisions"},
  gravity: {"help":"","kind":{"type":"flag"},"label":"Gravity","name":"gravity"},
  gravity_strength: {"help":"","hidden_by":"hide_gravity","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m/s²"},"type":"number","unit":null,"usual":[0.0,50.0],"whole":false},"label":"Strength","name":"gravity_strength"},
  gravity_direction: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":null,"type":"number","unit":"°","usual":[-180.0,180.0],"whole":false},"label":"Direction","name":"gravity_direction"},
  centre: {"help":"","kind":{"type":"mass"},"label":"Centre","name":"centre"},
  centring: {"help":"","kind":{"type":"flag"},"label":"Centre of mass","name":"centring"},
  centring_strength: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":0,"symbol":"N/m"},"type":"number","unit":null,"usual":[0.0,100.0],"whole":false},"label":"Strength","name":"centring_strength"},
  centring_damping: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":0,"symbol":"N·s/m"},"type":"number","unit":null,"usual":[0.0,50.0],"whole":false},"label":"Damping","name":"centring_damping"},
  attraction: {"help":"","kind":{"type":"flag"},"label":"Attraction","name":"attraction"},
  attraction_strength: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m/s² at 1 m"},"type":"number","unit":null,"usual":[1.0,1000000.0],"whole":false},"label":"Strength","name":"attraction_strength"},
  attraction_exponent: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,3.0],"whole":false},"label":"Exponent","name":"attraction_exponent"},
  repulsion: {"help":"","kind":{"type":"flag"},"label":"Wall repulsion","name":"repulsion"},
  repulsion_strength: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m/s² at 1 m"},"type":"number","unit":null,"usual":[1.0,100000.0],"whole":false},"label":"Strength","name":"repulsion_strength"},
  repulsion_exponent: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,3.0],"whole":false},"label":"Exponent","name":"repulsion_exponent"},
  wave_amplitude: {"help":"","kind":{"above":false,"max":1.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Amplitude","name":"wave_amplitude"},
  wave_speed: {"help":"","kind":{"above":false,"max":1000000.0,"min":-1000000.0,"optional":false,"si":{"lengths":0,"symbol":"Hz"},"type":"number","unit":null,"usual":[0.0,0.5],"whole":false},"label":"Wave speed","name":"wave_speed"},
  wave_reverses: {"help":"","kind":{"type":"flag"},"label":"Reverse at walls","name":"wave_reverses"},
  wave_phase: {"help":"","kind":{"above":false,"max":1.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Wave phase","motion":true,"name":"wave_phase"},
  wave_backwards: {"help":"","kind":{"type":"flag"},"label":"Backwards","motion":true,"name":"wave_backwards"},
  wave_wall: {"help":"","kind":{"options":["none","left","right"],"type":"choice"},"label":"Last wall","motion":true,"name":"wave_wall"},
  food_mode: {"help":"","kind":{"type":"flag"},"label":"Food mode","name":"food_mode"},
  food_every: {"help":"","kind":{"above":true,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"s"},"type":"number","unit":null,"usual":[10.0,1000.0],"whole":false},"label":"Food every","name":"food_every"},
  food_most: {"help":"","kind":{"above":false,"max":1000.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,30.0],"whole":true},"label":"Most food","name":"food_most"},
  food_clock: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":null,"whole":false},"label":"Food clock","motion":true,"name":"food_clock"},
  seed: {"help":"","kind":{"above":false,"max":9000000000000000.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":null,"whole":true},"label":"Seed","name":"seed"},
  draws: {"help":"","kind":{"above":false,"max":9000000000000000.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":null,"whole":true},"label":"Draws","motion":true,"name":"draws"},
  solver: {"help":"","kind":{"options":["rk4","euler","verlet"],"type":"choice"},"label":"Solver","name":"solver"},
  speed: {"cosmetic":true,"help":"","kind":{"above":false,"max":1000.0,"min":0.001,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.1,120.0],"whole":false},"label":"Speed","name":"speed"},
  time_step: {"help":"","kind":{"above":false,"max":1000.0,"min":1e-9,"optional":false,"si":{"lengths":0,"symbol":"s"},"type":"number","unit":null,"usual":[0.001,1.0],"whole":false},"label":"Time step","name":"time_step"},
  auto_step: {"help":"","kind":{"type":"flag"},"label":"Automatic step","name":"auto_step"},
  adaptive: {"help":"","kind":{"type":"flag"},"label":"Adaptive step","name":"adaptive"},
  precision: {"help":"","kind":{"above":false,"max":1000000000000.0,"min":1e-12,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.001,10.0],"whole":false},"label":"Precision","name":"precision"},
  lock_settings: {"help":"","host_only":true,"kind":{"type":"flag"},"label":"Lock the settings","name":"lock_settings"},
  locked_properties: {"help":"","host_only":true,"kind":{"longest":2000,"type":"text"},"label":"Locked properties","name":"locked_properties"},
  hide_gravity: {"help":"","host_only":true,"kind":{"type":"flag"},"label":"Hide gravity","name":"hide_gravity"},
  hide_viscosity: {"help":"","host_only":true,"kind":{"type":"flag"},"label":"Hide viscosity","name":"hide_viscosity"},
  budget: {"help":"","host_only":true,"kind":{"above":false,"max":null,"min":0.0,"optional":true,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[100.0,10000.0],"whole":false},"label":"Length budget","name":"budget"},
  table_columns: {"help":"","host_only":true,"kind":{"longest":200,"type":"text"},"label":"Table columns","name":"table_columns"},
  new_mass: {"help":"","kind":{"above":true,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"kg"},"type":"number","unit":null,"usual":[0.1,100.0],"whole":false},"label":"Mass","name":"new_mass","template_for":{"kind":"mass","property":"mass"}},
  new_elasticity: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Elasticity","name":"new_elasticity","template_for":{"kind":"mass","property":"elasticity"}},
  new_fixed: {"help":"","kind":{"type":"flag"},"label":"Fixed","name":"new_fixed","template_for":{"kind":"mass","property":"fixed"}},
  new_radius: {"help":"","kind":{"above":false,"max":10000.0,"min":0.0,"optional":true,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[1.0,60.0],"whole":false},"label":"Radius","name":"new_radius","template_for":{"kind":"mass","property":"radius"}},
  new_velocity_kept: {"help":"","kind":{"above":false,"max":1.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.5,1.0],"whole":false},"label":"Velocity kept","name":"new_velocity_kept","template_for":{"kind":"mass","property":"velocity_kept"}},
  new_wall_grip: {"help":"","kind":{"above":false,"max":1.0,"min":0.0,"optional":true,"si":null,"type":"number","unit":null,"usual":[0.0,1.0],"whole":false},"label":"Wall grip","name":"new_wall_grip","template_for":{"kind":"mass","property":"wall_grip"}},
  new_stiffness: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"N/m"},"type":"number","unit":null,"usual":[0.01,1000.0],"whole":false},"label":"Stiffness","name":"new_stiffness","template_for":{"kind":"spring","property":"stiffness"}},
  new_damping: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":0,"symbol":"N·s/m"},"type":"number","unit":null,"usual":[0.0,20.0],"whole":false},"label":"Damping","name":"new_damping","template_for":{"kind":"spring","property":"damping"}},
  new_breaks_at: {"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":true,"si":{"lengths":1,"symbol":"N"},"type":"number","unit":null,"usual":[1.0,10000.0],"whole":false},"label":"Breaks at","name":"new_breaks_at","template_for":{"kind":"spring","property":"breaks_at"}},
  show_springs: {"cosmetic":true,"help":"","kind":{"type":"flag"},"label":"Show springs","name":"show_springs"},
  grid_snap: {"cosmetic":true,"help":"","kind":{"type":"flag"},"label":"Grid snap","name":"grid_snap"},
  grid_size: {"cosmetic":true,"help":"","kind":{"above":false,"max":null,"min":0.0,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":[5.0,100.0],"whole":false},"label":"Grid size","name":"grid_size"},
  autoplay: {"help":"","kind":{"type":"flag"},"label":"Starts running","name":"autoplay"},
  table_quantities: {"help":"","host_only":true,"kind":{"longest":200,"type":"text"},"label":"Column quantities","name":"table_quantities"},
  contacts: {"help":"","kind":{"options":["classic","solid"],"type":"choice"},"label":"Contacts","name":"contacts"},
  wall_friction: {"help":"","kind":{"above":false,"max":100.0,"min":0.0,"optional":false,"si":null,"type":"number","unit":null,"usual":[0.0,1.5],"whole":false},"label":"Wall friction","name":"wall_friction"},
  self_collisions: {"help":"","kind":{"type":"flag"},"label":"Self-collisions","name":"self_collisions"},
  instruments: {"help":"","kind":{"longest":200,"type":"text"},"label":"Instruments offered","name":"instruments"},
  overlays: {"help":"","kind":{"longest":200,"type":"text"},"label":"Instruments shown","name":"overlays"},
};

/** @type {Required<import("./types.js").MassPartsPatch>} */
export const MASS_PART_DEFAULTS = {"clings":false,"clock":0.0,"colour":null,"driver":"none","food":false,"friction":0.5,"hide_mass":false,"hover_kick":false,"hover_vx":0.0,"hover_vy":-10.0,"kick_x":null,"kick_y":null,"load_rate":1.0,"locked":false,"longest":20.0,"name":"","outline":false,"patience":600.0,"radius":null,"rail":"none","shape":"ball","shortest":3.0,"sine_frequency":0.1,"sine_x":0.0,"sine_y":20.0,"soft_wall":null,"velocity_kept":1.0,"wall_grip":null,"wander_speed":0.5};

/** @type {Required<import("./types.js").SpringPartsPatch>} */
export const SPRING_PART_DEFAULTS = {"breaks_at":null,"broken":false,"colour":null,"friction":0.5,"hide_damping":false,"hide_stiffness":false,"kind":"spring","locked":false,"muscle":0.0,"muscle_phase":0.0,"name":"","one_way":false,"rigidity":1.0,"solid":false,"style":"line","thickness":4.0};

/** The kinds of object, in the order in which they are added. A reference holds an id, or a list of them. The
 * tables of notes, controls and readouts are empty until `annotation-tables.js` is imported. */
export const KINDS = /** @type {const} */ ({
  mass: { list: "masses", references: [], properties: MASS_PROPERTIES, defaults: MASS_PART_DEFAULTS },
  spring: { list: "springs", references: ["a","b"], properties: SPRING_PROPERTIES, defaults: SPRING_PART_DEFAULTS },
  hinge: { list: "hinges", references: ["a","pivot","b"], properties: HINGE_PROPERTIES, defaults: {} },
  skin: { list: "skins", references: ["masses"], properties: SKIN_PROPERTIES, defaults: {} },
  note: { list: "notes", references: [], properties: /** @type {typeof import("./annotation-tables.js").NOTE_PROPERTIES} */ ({}), defaults: {} },
  control: { list: "controls", references: ["masses","springs","hinges","skins"], properties: /** @type {typeof import("./annotation-tables.js").CONTROL_PROPERTIES} */ ({}), defaults: {} },
  readout: { list: "readouts", references: ["masses","springs","hinges","skins"], properties: /** @type {typeof import("./annotation-tables.js").READOUT_PROPERTIES} */ ({}), defaults: {} },
});
