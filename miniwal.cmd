@echo off
rem Builds cli\target\miniwal.jar if it is missing, then runs it. Delete the jar to have it built again.
setlocal
set "root=%~dp0"
set "jar=%root%cli\target\miniwal.jar"
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java.exe"

if exist "%jar%" goto run
echo miniwal: building cli\target\miniwal.jar 1>&2
call mvn -B -q -f "%root%pom.xml" -Dquick -Dmaven.test.skip -Plauncher -pl cli -am package <nul 1>&2
if exist "%jar%" goto run
echo miniwal: the build failed; it needs JDK 17 or later, and mvn on the PATH 1>&2
exit /b 1

:run
"%java%" -Dsun.misc.unsafe.memory.access=allow -jar "%jar%" %*
exit /b %errorlevel%
