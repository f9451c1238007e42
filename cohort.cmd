@echo off
rem Runs the cohort command. In a checkout, it builds it first if its source has changed.
setlocal DisableDelayedExpansion
set "cohort_root=%~dp0"
set "cohort_built=%~dp0target\command"
set "cohort_tools=%LOCALAPPDATA%\cohort"

rem A release has this script in its bin folder.
if not exist "%~dp0pom.xml" set "cohort_built=%~dp0.."
call :find_jdk || exit /b 1
if not exist "%~dp0pom.xml" goto run
if not exist "%cohort_built%" mkdir "%cohort_built%" || exit /b 1

rem Only one process can have the lock file open. The others wait a second, and try again.
:lock
set "cohort_status="
2>nul (9>"%cohort_built%\lock" call :build_if_changed 2>"%cohort_built%\errors")
if not defined cohort_status (
  ping -n 2 127.0.0.1 >nul
  goto lock
)
if not "%cohort_status%"=="0" (
  type "%cohort_built%\errors" >&2
  exit /b 1
)

:run
rem The property makes Java quote the ranks' arguments so that they arrive as typed.
"%cohort_jdk%\bin\java.exe" -XX:TieredStopAtLevel=1 -Djdk.lang.Process.allowAmbiguousCommands=false -cp "%cohort_built%\lib\*" dev.cohort.cli.Cohort %*
exit /b %errorlevel%

:find_jdk
call :search_jdk && exit /b 0
call :install jdk "a JDK 25" "openjdk=25" || exit /b 1
call :search_jdk
exit /b %errorlevel%

:search_jdk
set "cohort_jdk="
call :try_jdk "%cohort_built%\runtime"
if defined JAVA_HOME call :try_jdk "%JAVA_HOME%"
for %%j in (javac.exe) do if not "%%~$PATH:j"=="" call :try_jdk "%%~dp$PATH:j.."
for /d %%v in ("%ProgramFiles%\*") do for /d %%h in ("%%~v\*25*") do call :try_jdk "%%~h"
for /d %%h in ("%USERPROFILE%\.jdks\*") do call :try_jdk "%%~h"
call :try_jdk "%cohort_tools%\jdk\Library\lib\jvm"
if defined cohort_jdk exit /b 0
exit /b 1

:try_jdk
if defined cohort_jdk exit /b 0
if not exist "%~1\bin\javac.exe" exit /b 0
if not exist "%~1\release" exit /b 0
for /f "usebackq tokens=1,2 delims==" %%a in ("%~1\release") do if "%%a"=="JAVA_VERSION" (
  for /f "delims=.-" %%m in ("%%~b") do if "%%m"=="25" set "cohort_jdk=%~f1"
)
exit /b 0

:find_maven
set "cohort_maven="
for %%m in (mvn.cmd) do set "cohort_maven=%%~$PATH:m"
if defined cohort_maven exit /b 0
if not exist "%cohort_tools%\maven" call :install maven Maven "maven=3" --no-deps || exit /b 1
for /f "delims=" %%m in ('dir /b /s "%cohort_tools%\maven\mvn.cmd"') do set "cohort_maven=%%m"
if defined cohort_maven exit /b 0
exit /b 1

rem :install NAME DESCRIPTION PACKAGE [OPTION]
:install
for %%m in (micromamba.exe) do if "%%~$PATH:m"=="" (
  echo cohort: install %~2 ^(or micromamba, and this script will^), then try again>&2
  exit /b 1
)
echo cohort: installing %~2 from conda-forge>&2
micromamba.exe create --yes --quiet --prefix "%cohort_tools%\%1" --override-channels --channel conda-forge %3 %4 >&2 <nul
exit /b %errorlevel%

rem A batch file cannot compare file times to the second, so this compares the sources themselves.
:build_if_changed
set "cohort_status=1"
pushd "%cohort_root%"
>"%cohort_built%\source.new" (
  type pom.xml
  for /d %%m in (* compat\*) do if exist "%%m\pom.xml" (
    type "%%m\pom.xml"
    if exist "%%m\src\main" call :print_tree "%%m\src\main"
  )
)
fc /b "%cohort_built%\source.new" "%cohort_built%\source" >nul 2>nul || call :build
if not errorlevel 1 set "cohort_status=0"
popd
exit /b 0

:print_tree
for /r %1 %%f in (*) do (
  echo "%%f"
  type "%%f"
)
exit /b 0

:build
call :find_maven || exit /b 1
del /q "%cohort_built%\source" cli\target\lib\*.jar cli\target\cohort-cli-*.jar 2>nul
setlocal
set "JAVA_HOME=%cohort_jdk%"
call "%cohort_maven%" --batch-mode --quiet -Dmaven.test.skip --projects cli --also-make package >&2 <nul
if errorlevel 1 exit /b 1
if exist "%cohort_built%\lib" rmdir /s /q "%cohort_built%\lib"
if not exist "%cohort_built%\lib" mkdir "%cohort_built%\lib"
for %%j in (cli\target\cohort-cli-*.jar cli\target\lib\*.jar) do (
  copy /b /y "%%j" "%cohort_built%\lib" >nul || exit /b 1
)
xcopy /e /i /q /y cli\target\lib\executive "%cohort_built%\lib\executive" >nul || exit /b 1
move /y "%cohort_built%\source.new" "%cohort_built%\source" >nul
exit /b %errorlevel%
