Output assets/demos/model.gif
Source assets/demos/look.tape

Hide
Type `cd "$(mktemp -d)"; export EDITOR=nano; clear`
Enter
Show
Type "cat > mine.model"
Enter
Type "# My model"
Enter
Type "param mu ~ normal(0, 2) = 1"
Enter
Type "model y ~ normal(mu, 1)"
Enter
Ctrl+D
Sleep 1s
Type "mib-tui --model mine.model"
Sleep 500ms
Hide
Enter
Wait+Screen /✓/
Show
Sleep 4s

# Give the noise heavy tails. The explorer reloads the file when it is saved.
Type "E"
Sleep 1s
Down@200ms 2
Ctrl+K
Type@60ms "model y ~ cauchy(mu, 1)"
Sleep 1s
Ctrl+S
Hide
Ctrl+X
Wait+Screen /Reloaded/
Sleep 500ms
Show
Sleep 5s
Hide
Type "4"
Sleep 500ms
Show
Sleep 3s
