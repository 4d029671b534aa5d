Output assets/demos/main.gif
Source assets/demos/look.tape

Hide
Type "mib-tui --seed 1"
Enter
Wait+Screen /✓/
Show
Sleep 2.5s

# Move α, then multiply by n: only PAC-Bayes keeps climbing.
Right@200ms 5
Left@200ms 5
Sleep 1s
Type "s"
Sleep 3s

# The information levels off.
Type "3"
Sleep 3s

# β bends the bound flat.
Type "2"
Sleep 1.5s
Right@300ms 9
Sleep 2s

Type "4"
Space
Sleep 3s
Type "5"
Sleep 3s
