NOTES = """# Tides

## Causes

A tide is the regular rise and fall of the sea, caused by the pull of the Moon and the Sun. The Moon has the stronger
effect because it is much nearer. Most coasts see two high tides each day.

## Kinds

A spring tide is a very large tide that comes when the Sun and the Moon pull in line. A neap tide is a small tide that
comes when they pull at right angles. The tidal range is the difference in height between high water and low water.

## Currents

A flood current is the flow of water toward the shore as the tide rises. An ebb current is the flow of water away from
the shore as the tide falls. Slack water is the short pause between the two.
"""
