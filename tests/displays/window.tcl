# A box to type in above a pad that changes colour when pressed. Answers each line of Tcl on stdin with one line.
fconfigure stdin -encoding utf-8
fconfigure stdout -encoding utf-8 -buffering line
set events {}
wm geometry . 300x200[lindex $argv 0]
place [entry .box -insertofftime 0] -x 0 -y 0 -width 300 -height 40
place [frame .pad -background #0000ff] -x 0 -y 40 -width 300 -height 160
# Tk gives a sideways wheel as the usual one with Shift.
bind .pad <ButtonPress> {lappend events [expr {%s & 1 ? "sideways" : "button"}]%b; .pad configure -background #ff0000}
bind .pad <Double-1> {lappend events double}
foreach key {Return Control-s Control-S F5 Next} {bind . <$key> [list lappend events $key]}
fileevent stdin readable {
    if {[gets stdin line] < 0} exit
    catch {uplevel #0 $line} answer
    puts $answer
}
tkwait visibility .pad
update
puts ready
