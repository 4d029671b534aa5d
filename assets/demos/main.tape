Output assets/demos/main.gif
Source assets/demos/look.tape

Hide
Type "mib-tui"
Enter
Wait+Screen /✓/
Show
Sleep 4s

# α moves the level of the error, and never makes it climb.
Left@350ms 4
Sleep 700ms
Right@300ms 8
Sleep 700ms
Left@300ms 4
Sleep 1s

# PAC-Bayes climbs, and the information bound does not.
Type "b"
Sleep 4s
Type "b"
Sleep 500ms

# The reason: the information levels off.
Type "3"
Sleep 4s
