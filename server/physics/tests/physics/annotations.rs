//! Names and annotations cost the physics nothing.

use serde_json::json;
use springroom_physics::Simulation;
use springroom_protocol::{Limits, xsp};

#[test]
fn they_change_neither_the_motion_nor_the_work_and_editing_them_leaves_the_engine_alone() {
    let masses = (1..=40).map(|id| format!("mass {id} {} {} 0 0 1 1\n", id * 12, 100 + id % 3));
    let chain: String = masses.chain((1..40).map(|id| format!("spng {id} {id} {} 9 1 10\n", id + 1))).collect();
    let names: String = (1..40).map(|id| format!("+mass {id} name M\n+spng {id} name S\n")).collect();
    let annotations = "+note 1 text Hi\n+control 1 springs 1 2 property damping\n+readout 1 masses 1 40 quantity x";
    for contacts in ["classic", "solid"] {
        let [mut plain, mut named] = [String::new(), names.clone() + annotations].map(|extra| {
            let text = format!("frce 0 1 10 0\n+scene contacts {contacts}\n{chain}{extra}");
            Simulation::new(xsp::parse(&text, &Limits::DEFAULT).unwrap().scene)
        });
        assert_eq!(plain.run(50).unwrap().work, named.run(50).unwrap().work);

        let revision = named.revision();
        for edit in [
            json!({"type": "set_masses", "masses": [{"id": 1, "name": "Bob"}]}),
            json!({"type": "set_notes", "notes": [{"id": 80, "x": 5}]}),
            json!({"type": "remove", "masses": [], "springs": [], "readouts": [82]}),
            json!({"type": "add", "masses": [], "springs": [], "notes": [{"id": 90}]}),
        ] {
            named.apply_delta(&serde_json::from_value(edit).unwrap()).unwrap();
        }
        assert_eq!(named.revision(), revision);
        assert_eq!(plain.run(50).unwrap().work, named.run(50).unwrap().work);
        let motion =
            |it: &Simulation| it.scene().masses().map(|m| [m.x, m.y, m.vx, m.vy].map(f64::to_bits)).collect::<Vec<_>>();
        assert_eq!(motion(&plain), motion(&named));
    }
}
