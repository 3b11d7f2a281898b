//! One member with several connections.

use serde_json::json;
use springroom_protocol::{Code, FrameFormat, Role};
use springroom_room::{ConnectionId, Input, JoinRequest};
use springroom_room_testing::{Harness, PENDULUM};

fn open_tab(harness: &mut Harness, tab: &str) -> ConnectionId {
    let (name, token, tab) = ("Ada".into(), "Ada".into(), Some(tab.into()));
    harness.join_as(JoinRequest { role: Role::Edit, name, token, tab, compact: false, frames: FrameFormat::Binary })
}

#[test]
fn two_tabs_are_one_member_with_one_undo_and_a_seq_each() {
    let mut harness = Harness::new(PENDULUM);
    let (one, two) = (open_tab(&mut harness, "one"), open_tab(&mut harness, "two"));
    let ben = harness.join("Ben");
    assert_eq!((harness[one].me(), harness[ben].members.len()), (harness[two].me(), 2));
    // Both of these have the seq 1.
    harness.add_mass(one, 10.0, 10.0);
    harness.add_mass(two, 10.0, 10.0);
    assert_eq!(harness.scene().size(), 5);
    harness.simple_command(one, "undo");
    harness.simple_command(one, "undo");
    assert_eq!(harness.scene().size(), 3);

    let again = open_tab(&mut harness, "one");
    assert_eq!((harness[one].complaints[0].code, harness[two].complaints.len()), (Code::Replaced, 0));
    assert_eq!(harness[again].welcome.as_ref().unwrap().last_seq, 3);

    let mut restarted = harness.after_crash();
    let three = open_tab(&mut restarted, "three");
    restarted.simple_command(three, "redo");
    assert_eq!(restarted.scene().size(), 4);
}

#[test]
fn closing_a_tab_ends_only_its_own_drag_and_the_last_one_leaves() {
    let mut harness = Harness::new(PENDULUM);
    let [idle, dragging, last] = ["a", "b", "c"].map(|tab| open_tab(&mut harness, tab));
    let ben = harness.join("Ben");
    harness.command(dragging, json!({"type": "grab", "ids": [2], "x": 0, "y": 0}));
    for (tab, holdings, members) in [(idle, 1, 2), (dragging, 0, 2), (last, 0, 1)] {
        harness.turn([Input::Leave(tab)]);
        assert_eq!((harness[ben].holdings.len(), harness[ben].members.len()), (holdings, members));
    }
}
