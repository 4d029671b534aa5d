Output assets/demos/tour.gif
Source assets/demos/look.tape

Hide
Type "mib-tui tour"
Enter
Wait+Screen /zoomed/
Show
Sleep 6s
Hide
Type@100ms ".."
Sleep 500ms
Show
Sleep 3s

# Where log n comes from, and the theorem.
Hide
Type "."
Sleep 500ms
Show
Sleep 3.5s
Hide
Type "."
Sleep 500ms
Show
Sleep 3.5s

# Localisation bends the bound flat.
Hide
Type "."
Sleep 500ms
Show
Sleep 1.5s
Right@250ms 8
Sleep 2s

# The answer.
Hide
Type@100ms ".."
Sleep 500ms
Show
Sleep 4s
