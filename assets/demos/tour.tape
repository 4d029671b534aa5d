Output assets/demos/tour.gif
Source assets/demos/look.tape

Hide
Type "mib-tui tour"
Enter
Wait+Screen /✓/
Show
Sleep 2.5s
Type@500ms "]]]"
Sleep 1s
Type@3s "..."
Left@250ms 5
Type "."
Space
Sleep 3.5s
Type@3s ".."
Right@250ms 9
Sleep 1s
Type@3s ".."
Left@250ms 6
Type "."
Sleep 3s
