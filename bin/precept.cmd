@echo off
rem Runs the bundled binary, or else hands over to the launcher beside this file. That needs Git
rem for Windows' own bash: a bare "bash" can be WSL's.
setlocal
set "bundled=%~dp0..\libexec\windows-x86_64\precept.exe"
if not exist "%bundled%" goto launcher
"%bundled%" %*
exit /b %errorlevel%

:launcher
set "git_folder=%ProgramFiles%\Git\cmd\"
for %%G in (git.exe) do if not "%%~$PATH:G"=="" set "git_folder=%%~dp$PATH:G"
set "git_bash=%git_folder%..\bin\bash.exe"
if not exist "%git_bash%" set "git_bash=%git_folder%..\..\bin\bash.exe"
if defined CLAUDE_CODE_GIT_BASH_PATH set "git_bash=%CLAUDE_CODE_GIT_BASH_PATH%"
if not exist "%git_bash%" goto missing
"%git_bash%" "%~dp0precept" %*
exit /b %errorlevel%

:missing
echo Precept needs Git for Windows to fetch its binary. Install that, or install Precept from a release and run "precept install". 1>&2
if "%~1"=="hook" exit /b 0
if "%~1"=="" exit /b 0
exit /b 2
