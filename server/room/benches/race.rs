//! What a race costs as entrants are added. See "Races" in docs/performance.md.

use springroom_physics::Machine;
use springroom_protocol::Limits;
use springroom_room::{assemble_race, run_race};
use springroom_room_testing::{TRACK, cart, scene};

/// The gallery's hill cart is driven at this speed.
const SPEED: f64 = 4.0;

/// The seconds for which this thread has run.
fn processor_time() -> f64 {
    let times = std::fs::read_to_string("/proc/thread-self/schedstat").expect("this benchmark needs Linux");
    times.split(' ').next().and_then(|it| it.parse::<f64>().ok()).expect("it starts with nanoseconds") / 1e9
}

fn main() {
    let track = scene(&TRACK.replace("finish 450", "finish 850").replace("speed 20", &format!("speed {SPEED}")));
    let hill_cart = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../demos/scenes/hill-cart.xsp"));
    let hill_cart = hill_cart.expect("the gallery has it");
    assert!(hill_cart.contains("motor_speed -50"));
    // Each has a speed of its own, so that they spread out as a class's do.
    let kinds: [(&str, &dyn Fn(usize) -> String); 2] = [
        ("small carts", &|number| cart(60.0 + number as f64, false)),
        ("hill carts", &|number| hill_cart.replace("motor_speed -50", &format!("motor_speed -{}", 40 + number))),
    ];
    println!("entrants         masses  seconds to enter  seconds for each second of play");
    for (kind, text) in kinds {
        for count in [1, 3, 30, 60] {
            let machine = |number| springroom_room::pick_machine(&scene(&text(number)), 200);
            let machines: Vec<_> = (0..count).map(|number| (number.to_string(), machine(number))).collect();
            let began = processor_time();
            let (race, outcomes) = assemble_race(track.clone(), Limits::DEFAULT, machines).expect("it has a course");
            assert!(outcomes.iter().all(Result::is_ok), "{outcomes:?}");
            let (entered, masses) = (processor_time(), race.masses().len());
            let result = run_race(race, Limits::DEFAULT, &Machine::default(), |_| {}).expect("it is stable");
            let (entering, cost) = (entered - began, (processor_time() - entered) / (result.clock / SPEED));
            println!("{count:2} {kind:12} {masses:7} {entering:17.3} {cost:12.4}");
        }
    }
}
