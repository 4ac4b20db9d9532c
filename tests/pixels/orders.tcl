# A small desktop program: a list of orders, and a window to edit one. Each save is a line in saved.tsv.
wm title . Orders
wm geometry . +20+20
ttk::treeview .list -columns {id customer city} -show headings -height 9 -yscrollcommand {.bar set}
ttk::scrollbar .bar -command {.list yview}
foreach column {id customer city} title {Order Customer City} width {90 160 120} {
    .list heading $column -text $title
    .list column $column -width $width
}
set number 5230
foreach first {Ann Anne Omar Rosa Hugo} {
    foreach last {Lee Leeds Varga Costa} {
        .list insert {} end -values [list [incr number] "$first $last" Ashford]
    }
}
ttk::label .status -text Ready
grid .list .bar -sticky ns -pady 8
grid .status -sticky w -padx 8 -pady 4
bind .list <Double-1> {edit {*}[.list item [.list selection] -values]}

proc edit {id customer city} {
    .status configure -text Editing
    set ::note "Nothing yet"
    set ::carrier Post
    set ::urgent 0
    toplevel .edit -padx 12 -pady 12
    wm title .edit "Edit order"
    wm geometry .edit +440+60
    grid [ttk::label .edit.l0 -text Customer:] [ttk::label .edit.who -text $customer] -sticky w -pady 4
    grid [ttk::label .edit.l1 -text Note:] [ttk::entry .edit.note -textvariable note -width 24] -sticky w -pady 4
    grid [ttk::label .edit.l2 -text Carrier:] \
        [ttk::combobox .edit.carrier -textvariable carrier -state readonly -values {Post {Air freight} Air Courier}] \
        -sticky w -pady 4
    grid x [ttk::checkbutton .edit.urgent -text Urgent -variable urgent] -sticky w -pady 4
    grid [ttk::button .edit.cancel -text Cancel -command {destroy .edit}] \
        [ttk::button .edit.save -text Save -command [list save $id]] -pady 8
}

proc save {id} {
    set file [open saved.tsv a]
    fconfigure $file -encoding utf-8
    puts $file [join [list $id $::note $::carrier $::urgent] \t]
    close $file
    destroy .edit
    .status configure -text "Order saved"
}

fconfigure stdout -buffering line
fileevent stdin readable {
    if {[gets stdin line] < 0} exit
    update
    catch $line result
    puts $result
}
tkwait visibility .list
puts ready
