"""What a learner can take away: cards, calendars and artifacts, in other programs' formats."""
