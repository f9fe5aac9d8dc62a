# The functions that hunt calls in a sandbox's shell. It is the first process of its container, so no
# step can kill it, and it ends, taking the container along, when hunt's end of its input closes.
#
# hunt sets hunt_key first. Names at the top level start with hunt_, since assigning to a variable
# that the image exports would change what steps see. Paths are relative to /hunt.
# shellcheck shell=sh disable=SC2154

umask 022
hunt_sh=$(command -v sh)

# A line for hunt among the output. The marker is put together here so that `ps` cannot print it.
hunt_note() { printf '\036%s%s\n' "$hunt_key" "$1"; }

# Runs a function in a subshell. Its output is followed by its status, and then by its complaints.
hunt_call() {
  { hunt_errors=$(exec 2>&1 >&3 3>&-; cd /hunt && "$@"); } 3>&1
  hunt_status=$?
  printf '\036%s%s\n%s\036%s\n' "$hunt_key" "$hunt_status" "$hunt_errors" "$hunt_key"
  # Data that was left unread would be taken for commands.
  [ "$hunt_status" != 99 ] || exit
}

# Prints the user and the group, then those of the given commands that the image lacks.
hunt_describe() {
  while read -r field real _; do
    case $field in Uid: | Gid:) echo "$real" ;; esac
  done </proc/self/status
  for tool; do command -v "$tool" >/dev/null || echo "$tool"; done
}

# ---- Files

# Brings back the workspace if a step deleted it, replaced it or locked it.
hunt_restore() {
  if [ -L work ] || [ ! -d work ]; then
    rm -f work
    ! command -v mkdir >/dev/null || mkdir work
  elif [ ! -r work ] || [ ! -w work ] || [ ! -x work ]; then
    chmod 755 work
  fi
}

hunt_unlock() { find work -type d ! -perm -700 -exec chmod u+rwx {} \; ; }

# Whether the folder $1 is in the workspace once links are followed.
hunt_is_inside() {
  cd -P "/hunt/$1" 2>/dev/null || return
  set -- "$PWD/"
  cd /hunt && [ "${1#/hunt/work/}" != "$1" ]
}

# Runs the command $1 on those of the other arguments that are in the workspace, if there are any.
hunt_if_present() {
  action=$1
  shift
  for path; do
    shift
    if { [ -e "$path" ] || [ -L "$path" ]; } && hunt_is_inside "${path%/*}"; then set -- "$@" "$path"; fi
  done
  [ $# = 0 ] || $action "$@"
}

hunt_print() { printf '%s\0' "$@"; }

# Leaves out links, which Podman would follow.
hunt_print_real() { for path; do [ -L "$path" ] || hunt_print "$path"; done; }

hunt_delete() { rm -rf "$@" 2>/dev/null || { hunt_unlock 2>/dev/null; rm -rf "$@"; }; }

# Deletes the files and links that are where the given folders are to be.
hunt_make_way() {
  for path; do
    if [ -L "$path" ] || [ ! -d "$path" ]; then rm -f "$path" || return; fi
  done
}

# Prints those of the given folders that have yet to be made.
hunt_missing() {
  hunt_restore || return
  for path; do
    if [ -L "$path" ] && ! hunt_is_inside "$path"; then
      printf '%s is a link that leads out of the workspace\n' "${path#work/}" >&2
      return 1
    fi
    [ -d "$path" ] || hunt_print "$path"
  done
}

# Unpacks the $1 bytes that hunt sends once it has the note. Sent sooner, the shell would buffer them.
hunt_unpack() {
  hunt_note ready
  head -c "$1" >>.archive || return 99
  TAR_OPTIONS='' tar -xmof .archive
  set -- $?
  : >.archive
  return "$1"
}

# GNU tar would take backslashes in names for escapes.
hunt_pack() { TAR_OPTIONS=--no-unquote tar -cf - "$@"; }

# Waits for the file system's clock to tick, and prints its time.
hunt_next_tick() {
  : >.before || return
  tries=0
  while :; do
    # Linux gives a finer time to a file that was looked at since its last change.
    [ -e .clock ]
    : >.clock && times=$(stat -c '%z|' .before .clock) || return
    before=${times%%|*} now=${times%|}
    now=${now#*|?}
    # A clock that shows whole seconds is not worth waiting for.
    if [ "$now" != "$before" ] || [ "${now#*.000000000}" != "$now" ] || [ $((tries += 1)) = 30 ]; then
      echo "$now"
      return
    fi
  done
}

# Prints the time, then a record for each thing in the workspace. A record starts with two slashes,
# which no path holds.
hunt_survey() {
  export TZ=UTC0 LC_ALL=C
  hunt_restore && hunt_next_tick && find work -exec stat -c '//%f %i|%s %Y|%z|%n' {} +
}

# Lists the folder $1 with nothing but the shell: a letter for the kind, the path, and a zero byte.
hunt_list() {
  for path in "$1"/* "$1"/.[!.]* "$1"/..?*; do
    if [ -d "$path" ] && [ ! -L "$path" ]; then
      hunt_print "d$path"
      hunt_list "$path"
    elif [ -e "$path" ] || [ -L "$path" ]; then
      hunt_print "f$path"
    fi
  done
}

hunt_set_clock() { hunt_restore && : >.clock; }
hunt_stamp() { hunt_set_clock && find work -exec touch -c -h -r .clock {} +; }
hunt_stamp_these() { touch -c -h -r .clock "$@"; }

# Makes the folder $1 a link to a folder named $2 in the cache, or else leaves it as it is.
hunt_persist() {
  case $1 in \~/*) folder=${HOME%/}/${1#??} ;; *) folder=$1 ;; esac
  for tool in cp ln mkdir mv; do command -v $tool >/dev/null || return 0; done
  mkdir -p "$folder" && cd -P "$folder" && [ -w .. ] || return 0
  folder=$PWD kept=/hunt/cache/folders/$2
  case $folder/ in // | /hunt/*) return 0 ;; esac
  # Neither a mount nor the commands that do the replacing can be replaced.
  while read -r _ _ _ _ mount _; do
    case $mount/ in "$folder"/*) return 0 ;; esac
  done </proc/self/mountinfo
  for needed in /bin /lib; do
    cd -P $needed && case $PWD/ in "$folder"/*) return 0 ;; esac
  done
  cd / || return

  if [ ! -d "$kept" ]; then
    # A rename onto a folder that holds something fails, so the first sandbox to finish wins.
    draft=/hunt/cache/folders/draft-$hunt_key
    mkdir -p "$draft/$2" && cp -a "$folder" "$draft/$2/data" && mv "$draft/$2" /hunt/cache/folders/
    rm -rf "$draft"
    [ -d "$kept" ] || return 0
  fi
  if rm -rf "$folder"; then
    ln -s "$kept/data" "$folder"
  else
    # Part of it belongs to another user: put back the rest.
    cp -an "$kept/data/." "$folder" || :
  fi
}

# ---- Processes

# Saves the script $3 as $1, with the lines $2 that set its folder and environment. Emptying a file
# and filling it in one go would make ext4 write it to the disk.
hunt_save() {
  hunt_restore && : >"$1.env" && : >"$1" && printf %s "$2" >>"$1.env" && printf %s "$3" >>"$1"
}

# Becomes the script saved as $1. This and the next are the text of scripts, run by shells of their own.
# shellcheck disable=SC2016
hunt_become='. "/hunt/$1.env"; exec "$0" "/hunt/$1"'

# What `&` starts ignores SIGINT and SIGQUIT for good, and tests notice. So the supervisor starts in
# the foreground, and frees this shell by killing the subshell between them.
# A step is the first to go when memory runs out. It opens the output anew where it may, so that
# making it non-blocking, as Node does, affects nothing else.
# shellcheck disable=SC2016
hunt_supervise='
  printf "\036%sstarted %s\n" "$2" $$
  kill -9 $PPID
  trap : HUP INT QUIT ABRT USR1 USR2 PIPE ALRM TERM
  (
    echo 1000 >/proc/self/oom_score_adj
    if [ -p /proc/self/fd/1 ] && [ -w /proc/self/fd/1 ]; then exec >/proc/self/fd/1; fi
    exec 2>&1
    '$hunt_become'
  )
  printf "\036%sexited %s\n" "$2" $?'

# Saves a script and starts it. Output before the note `started` says why that failed.
hunt_start() {
  (
    cd /hunt && hunt_save "$@" 2>&1 && "$hunt_sh" -c "$hunt_supervise" "$hunt_sh" "$1" "$hunt_key"
    :
  ) </dev/null
  hunt_note launched
}

# Tells whether the supervisor $1 lives. `jobs` collects orphans, which is this process's duty.
hunt_check() {
  jobs >/dev/null
  if kill -0 "$1"; then hunt_note alive; else hunt_note gone; fi
}

# Tells its session, then becomes the script saved as $1.
hunt_converse() {
  hunt_read_process $$
  hunt_note "$hunt_session"
  exec "$hunt_sh" -c "$hunt_become" "$hunt_sh" "$1" 2>&1
}

hunt_read_process() {
  hunt_line=
  while read -r hunt_part; do hunt_line=$hunt_part; done <"/proc/$1/stat"
  # shellcheck disable=SC2086
  set -- ${hunt_line##*) }
  hunt_state=${1-Z} hunt_session=${4-}
}

# Kills the other processes that are `within` or `outside` ($1) the sessions $2. Fails if there are none.
hunt_kill() {
  if [ "$1 $2" = "outside " ]; then kill -9 -1; return; fi
  hunt_found=1
  for hunt_process in /proc/[0-9]*; do
    hunt_process=${hunt_process#/proc/}
    hunt_read_process "$hunt_process"
    case " $2 " in *" $hunt_session "*) hunt_side=within ;; *) hunt_side=outside ;; esac
    case $hunt_process in 1 | "$$") continue ;; esac
    if [ $hunt_side = "$1" ] && [ "$hunt_state" != Z ]; then
      kill -9 "$hunt_process"
      hunt_found=0
    fi
  done
  return $hunt_found
}

# Kills until none is left, or fails after a while. Waiting for a subshell collects the dead.
hunt_kill_all() {
  hunt_tries=0
  while hunt_kill "$@"; do
    [ $((hunt_tries += 1)) -le 200 ] || return
    (:)
  done
}

# Finds where the kernel counts the processes that it killed for memory: under cgroup v1, under v2,
# and under v2 without a cgroup namespace.
hunt_find_memory_events() {
  hunt_group='' hunt_memory_events=/dev/null
  while IFS=: read -r hunt_name _ hunt_value; do
    [ "$hunt_name" != 0 ] || hunt_group=$hunt_value
  done </proc/self/cgroup
  for hunt_name in memory/memory.oom_control memory.events "$hunt_group/memory.events"; do
    if [ -r "/sys/fs/cgroup/$hunt_name" ]; then
      hunt_memory_events=/sys/fs/cgroup/$hunt_name
      return
    fi
  done
}
hunt_find_memory_events

# Ends all but the sessions $1, then tells how many processes the kernel has killed for memory so far.
hunt_finish() {
  hunt_kill_all outside "$1" || { hunt_note busy; return; }
  hunt_count=0
  while read -r hunt_name hunt_value; do
    [ "$hunt_name" != oom_kill ] || hunt_count=$hunt_value
  done <"$hunt_memory_events"
  hunt_note "finished $hunt_count"
}
