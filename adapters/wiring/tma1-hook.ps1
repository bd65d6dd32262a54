# Hands an agent's hook to tma1 and prints the reply, if a whole one comes within a second. It always exits 0.
# tma1 rewrites this file. It moves bytes, never text, because the console's code page would garble UTF-8.
param([string]$Source = 'claude_code', [string]$EventName = '')

try {
  $payload = New-Object IO.MemoryStream
  [Console]::OpenStandardInput().CopyTo($payload)

  Add-Type -AssemblyName System.Net.Http
  [Net.ServicePointManager]::Expect100Continue = $false
  $handler = New-Object Net.Http.HttpClientHandler -Property @{ UseProxy = $false; AllowAutoRedirect = $false }
  $client = New-Object Net.Http.HttpClient $handler
  $content = New-Object Net.Http.ByteArrayContent (, $payload.ToArray())
  $content.Headers.Add('Content-Type', 'application/json')

  $url = "http://@AUTHORITY@/api/hooks?source=$Source"
  if ($EventName) { $url += "&event=$EventName" }
  $exchange = $client.PostAsync($url, $content)
  if ($exchange.Wait(1000) -and $exchange.Result.StatusCode -eq 200) {
    $reply = $exchange.Result.Content.ReadAsByteArrayAsync().Result
    [Console]::OpenStandardOutput().Write($reply, 0, $reply.Length)
  }
} catch {
  # A hook that fails would disturb the agent.
}
exit 0
