//! Members in every role give a real room any commands. Afterwards the store, replayed, must give the same bits, the
//! mirrors must agree, and the viewer must have changed nothing.

use serde_json::json;
use springroom_protocol::{Limits, Role, xsp};
use springroom_room::Input;

use super::dice::Dice;
use crate::{PENDULUM, Table};

const LIMITS: Limits = Limits { masses: 24, links: 48, ..Limits::DEFAULT };
const MEMBERS: [(Role, &str); 5] =
    [(Role::Host, "Hal"), (Role::Edit, "Ada"), (Role::Edit, "Ben"), (Role::Play, "Pia"), (Role::View, "Vic")];

/// Returns how many commands were applied.
pub fn commands(bytes: &[u8]) -> usize {
    let (mut dice, mut table, mut moments) = (Dice(bytes), Table::with_limits(PENDULUM, LIMITS), Vec::new());
    let mut lines = MEMBERS.map(|(role, name)| table.join_in(role, name));
    table.steps_per_tick = 4;
    while !dice.0.is_empty() {
        let who = [0, 0, 1, 1, 2, 2, 3, 4][dice.roll(8)];
        let (line, (role, name)) = (lines[who], MEMBERS[who]);
        match dice.roll(32) {
            0..18 => {
                let (command, gesture) = (dice.command(table.scene()), [None, None, Some(1)][dice.roll(3)]);
                // One that cannot be read never reaches the room.
                if serde_json::from_value::<springroom_protocol::Command>(command.clone()).is_ok() {
                    table.send(line, command, gesture);
                }
            }
            18..23 => table.ticks(1 + dice.roll(12)),
            23 | 24 => table.say(line, json!({"type": "drag", "x": dice.number(), "y": dice.number()})),
            25 => table.say(line, json!({"type": "presence", "cursor": {"x": dice.number(), "y": dice.number()}})),
            26 => {
                let member = table[lines[dice.roll(lines.len())]].me().id.clone();
                table.send(line, json!({"type": "revert", "member": member}), None);
            }
            27 => moments.push(table.room.moment()),
            28 if !moments.is_empty() => table.ask_to_restore(name, role, &moments[dice.roll(moments.len())]),
            29 => {
                table.turn([Input::Leave(line)]);
                lines[who] = table.join_in(role, name);
            }
            30 => table.slow_store = !table.slow_store,
            _ => table.finish_commit(dice.roll(4) > 0),
        }
    }

    table.slow_store = false;
    table.finish_commit(true);
    // A room whose store has failed tries again after a second.
    table.steps_per_tick = 0;
    table.ticks(70);
    table.order(lines[0], "pause");
    lines[..4].iter().for_each(|&line| _ = table.order(line, "release"));
    table.ticks(70);

    let scene = table.scene();
    assert_eq!(format!("{:?}", table.after_crash().scene()), format!("{scene:?}"), "the store");
    assert_eq!(&table.moment(table.room.past().0).scene, scene, "the end of the timeline");
    assert_eq!(&table[lines[0]].scene, scene, "the host's mirror");
    let veiled = scene.masked(&[]);
    lines[1..].iter().for_each(|&line| assert_eq!(table[line].scene, veiled, "a mirror"));
    xsp::parse(&xsp::write(scene), &Limits::DEFAULT).expect("a download opens");
    assert!(table[lines[4]].answers.values().all(Result::is_err), "a viewer's command was taken");
    assert!(table.room.past().1.iter().all(|edit| edit.name != "Vic"), "a viewer made an edit");
    table.guests.values().flat_map(|guest| guest.mirror.answers.values()).filter(|answer| answer.is_ok()).count()
}
