# Find Python 3.11 or newer, and hand every argument to the course runner.
# Set $env:PYTHON to choose the interpreter yourself. Keep to PowerShell 5.1 syntax.

$ErrorActionPreference = 'Continue'  # unittest writes its report to stderr

# Run each candidate before trusting it: Windows has a fake `python` that opens the Store.
function Test-Python($Name) {
    try {
        $reply = & $Name -S -c 'import sys; print(sys.version_info >= (3, 11))' 2>$null
        return "$reply" -eq 'True'
    } catch {
        return $false
    }
}

$candidates = 'python', 'py', 'python3', 'python3.15', 'python3.14', 'python3.13', 'python3.12', 'python3.11'
$problem = 'found no Python 3.11 or newer. Install it (python.org), or set PYTHON to its path.'
if ($env:PYTHON) {
    $candidates = @($env:PYTHON)
    $problem = "PYTHON is $env:PYTHON, which is not Python 3.11 or newer."
}

# PowerShell 5.1 puts quotes round an argument with a space, and a final backslash then escapes the
# closing quote. Tab completion gives just that for a folder. Doubled, it arrives as one backslash.
if ($PSVersionTable.PSVersion.Major -lt 6) {
    for ($i = 0; $i -lt $args.Count; $i++) {
        if ($args[$i] -is [string] -and $args[$i] -match '\s') {
            $args[$i] = $args[$i] -replace '(\\+)$', '$1$1'
        }
    }
}

foreach ($python in $candidates) {
    if (Test-Python $python) {
        # Naming the folder is `-m exercises` from anywhere: relative paths stay the caller's.
        & $python -B (Join-Path $PSScriptRoot 'exercises') @args
        exit $LASTEXITCODE
    }
}

[Console]::Error.WriteLine("error: $problem")
exit 2
