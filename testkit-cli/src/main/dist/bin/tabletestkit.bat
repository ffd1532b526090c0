@echo off
rem Starts the command in a JVM that is set up for short runs. JAVA_OPTS adds flags.
setlocal

for %%F in ("%~dp0..\lib") do set "LIB_DIRECTORY=%%~fF"
set "JAR=%LIB_DIRECTORY%\testkit-cli.jar"
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java.exe"
set "JAVA_MAJOR=0"
for /f tokens^=2^ delims^=^" %%V in ('call "%JAVA%" -fullversion 2^>^&1') do for /f "delims=.+-" %%M in ("%%V") do set /a "JAVA_MAJOR=%%M" 2>nul
if %JAVA_MAJOR% LSS 25 (
  echo tabletestkit needs Java 25 or newer. Set JAVA_HOME to such a JDK. 1>&2
  exit /b 2
)
set "FLAGS=-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m -XX:+UseSerialGC -Xms256m -XX:-UsePerfData --sun-misc-unsafe-memory-access=allow"

rem The JVM passes over an archive that is of other jars or another Java.
set "CACHE=%LOCALAPPDATA%\tabletestkit"
for %%F in ("%LIB_DIRECTORY%\testkit-core-*.jar") do set "ARCHIVE=%CACHE%\%%~nF-%%~zF.jsa"
if exist "%ARCHIVE%" goto run
mkdir "%CACHE%" 2>nul
set "TEMP_PREFIX=%CACHE%\temp-%RANDOM%"
"%JAVA%" %FLAGS% "-XX:DumpLoadedClassList=%TEMP_PREFIX%.list" -jar "%JAR%" test "%LIB_DIRECTORY%\warm-up.test.yaml" >nul 2>&1
"%JAVA%" %FLAGS% -Xshare:dump "-XX:SharedClassListFile=%TEMP_PREFIX%.list" "-XX:SharedArchiveFile=%TEMP_PREFIX%.jsa" -cp "%JAR%" >nul 2>&1
move /y "%TEMP_PREFIX%.jsa" "%ARCHIVE%" >nul 2>&1
del "%TEMP_PREFIX%.list" >nul 2>&1

:run
"%JAVA%" %FLAGS% "-XX:SharedArchiveFile=%ARCHIVE%" "-Xlog:cds*=off,aot*=off" %JAVA_OPTS% -jar "%JAR%" %*
exit /b %ERRORLEVEL%
