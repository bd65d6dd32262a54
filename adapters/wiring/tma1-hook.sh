#!/bin/bash -p
# Hands an agent's hook to tma1 and prints the reply, if a whole one comes within a second. It always exits 0.
# tma1 rewrites this file. Usage: tma1-hook.sh [source [event]] <payload
#
# It runs around every tool call, so for most payloads it starts no other program. It must work in bash 3.2.
host='@HOST@'
port='@PORT@'
authority='@AUTHORITY@'
route="/api/hooks?source=${1:-claude_code}${2:+&event=$2}"

LC_ALL=C # Lengths are in bytes.
end=$'\4' # Follows the answer, so that a whole one is told from a timeout in every bash.
exec 2>/dev/null 4<&0

# Without -N, which came in bash 4.1, a pipe is read one byte at a time.
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 401)); then small=(-N 32768); else small=(-d '' -n 4096); fi

post() {
  if read -r "${small[@]}"; then
    # There is more, and curl moves bulk faster than bash.
    hash curl && exec curl -q -sig --noproxy '*' -w "$end" -H Expect: -H 'Content-Type: application/json' \
      --data-binary @- "http://$authority$route" < <(printf %s "$REPLY" && exec cat <&4)
    REPLY+=$(cat && echo .)
    REPLY=${REPLY%.}
  fi
  exec 3<>"/dev/tcp/$host/$port" || return
  printf '%s\r\n' "POST $route HTTP/1.1" "Host: $authority" 'Connection: close' 'Content-Type: application/json' \
    "Content-Length: ${#REPLY}" '' >&3
  printf %s "$REPLY" >&3
  read -r -d '' <&3
  printf %s "$REPLY"
}

# Connecting, sending and receiving can each hang, so they run in a child under one deadline.
exec 5< <(post <&4; printf %s "$end")
if ! read -r -d "$end" -t 1 <&5; then
  kill $!
  # An agent that is still writing its payload must not meet a closed pipe.
  cat <&4 >/dev/null &
  exit 0
fi

shopt -s nocasematch
headers=${REPLY%%$'\r\n\r\n'*}$'\r\n'
body=${REPLY:${#headers}+2}
[[ $headers == 'HTTP/1.1 200 '*$'\n'"Content-Length: ${#body}"$'\r'* ]] && printf %s "$body"
exit 0
