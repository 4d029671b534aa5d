Output assets/demos/conjecture.gif
Source assets/demos/look.tape

Hide
Type "mib-tui --view mi"
Enter
Wait+Screen /✓/
Show
Sleep 2s

# The information seems to stay under this curve.
Type "="
Sleep 500ms
Type@60ms "Guess = d/2*log(1+alpha)"
Sleep 700ms
Enter
Sleep 3s

# Claim that it always does.
Type "="
Sleep 500ms
Type@60ms "mi <= d/2*log(1+alpha)"
Sleep 700ms
Enter
Sleep 3s

# The search finds a model in which it does not.
Type "f"
Hide
Wait+Screen@60s /Refuted by/
Sleep 500ms
Show
Sleep 4s
