from studybus_services.planner.markdown import duration


def test_totals_that_stand_side_by_side_can_all_be_given_in_hours():
    assert [duration(minutes, hours_from=60) for minutes in (40, 115, 205)] == [
        "40 minutes",
        "1 hour 55 minutes",
        "3 hours 25 minutes",
    ]
    assert duration(90) == "90 minutes"
