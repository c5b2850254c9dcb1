; The Windows installer. build-installer gathers FILES and defines the other names in capitals.
; The player's games lie in $LOCALAPPDATA\freecell-cam, where nothing here deletes anything but Cache.

Target amd64-unicode
SetCompressor lzma
SetCompress ${COMPRESSION}
RequestExecutionLevel user
ManifestDPIAware true
Name "freecell-cam"
BrandingText "freecell-cam ${VERSION}"
OutFile "${OUTPUT}"

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\freecell-cam"
!define PYTHON "$INSTDIR\freecell-cam-python"
!define ICON "${PYTHON}\Lib\site-packages\freecell_cam\app\web\static\icon.ico"
!define START "-P -m freecell_cam start"
InstallDir "$LOCALAPPDATA\Programs\freecell-cam"
InstallDirRegKey HKCU "${KEY}" InstallLocation

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "..\app\web\static\icon.ico"
!define MUI_UNICON "..\app\web\static\icon.ico"
!define MUI_WELCOMEPAGE_TITLE "freecell-cam"
!define MUI_WELCOMEPAGE_TEXT "A referee and coach for FreeCell with real cards.$\n$\n\
    This installs it for you alone, and puts its icon on the desktop and in the Start menu. \
    Games that you have saved are kept.$\n$\n\
    It is free software under the GNU Affero General Public License, and comes with no warranty."
!define MUI_FINISHPAGE_TITLE "Ready to play"
!define MUI_FINISHPAGE_TEXT "Click the freecell-cam icon whenever you want to play. It opens in your browser."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "Open it now"
!define MUI_FINISHPAGE_RUN_FUNCTION Start
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes freecell-cam and its icon. Your saved games and settings are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that runs cannot be opened for writing, and could be only half replaced.
!macro WaitUntilEnded PROGRAM
    ${DoWhile} ${FileExists} "${PYTHON}\${PROGRAM}"
        ClearErrors
        FileOpen $0 "${PYTHON}\${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONINFORMATION \
            "freecell-cam is running. Click its icon, press Quit on its page, and then press Retry here." \
            /SD IDCANCEL IDRETRY`
            Abort "freecell-cam is running, so nothing was changed."
        ${EndIf}
    ${Loop}
!macroend

!macro RemoveProgram
    !insertmacro WaitUntilEnded pythonw.exe
    !insertmacro WaitUntilEnded python.exe
    ${If} ${FileExists} "$INSTDIR\freecell-cam.cmd"
        RMDir /r "$INSTDIR\licences"
    ${EndIf}
    RMDir /r "${PYTHON}"
!macroend

Section
    SetDetailsPrint textonly
    !insertmacro RemoveProgram ; so that no file of an older version stays behind
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${KEY}" DisplayName "freecell-cam"
    WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${KEY}" DisplayIcon "${ICON}"
    WriteRegStr HKCU "${KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${KEY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${KEY}" NoModify 1
    WriteRegDWORD HKCU "${KEY}" NoRepair 1
    File /r "${FILES}\*"

    ; This loads all that the page needs, which shows that it runs here and leaves Python's byte code ready too.
    DetailPrint "Preparing the solver, so that the first hint need not wait. This can take a minute."
    nsExec::ExecToStack '"${PYTHON}\python.exe" -c "import freecell_cam.app.cli.web; \
        freecell_cam.solve(freecell_cam.Position.deal(1))"'
    Pop $0
    Pop $1
    ${If} $0 != 0
        MessageBox MB_ICONEXCLAMATION "freecell-cam is installed, but does not start on this computer. \
            Its icon may tell you more. If you report it, include these lines.$\n$\n$0$\n$1" /SD IDOK
        SetErrorLevel 3
    ${EndIf}

    SetOutPath "$PROFILE" ; the icons' working folder
    CreateShortcut "$DESKTOP\freecell-cam.lnk" "${PYTHON}\pythonw.exe" "${START}" "${ICON}"
    CreateShortcut "$SMPROGRAMS\freecell-cam.lnk" "${PYTHON}\pythonw.exe" "${START}" "${ICON}"
SectionEnd

Function Start
    Exec '"${PYTHON}\pythonw.exe" ${START}'
FunctionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$DESKTOP\freecell-cam.lnk"
    Delete "$SMPROGRAMS\freecell-cam.lnk"
    Delete "$INSTDIR\freecell-cam.cmd"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    RMDir /r "$LOCALAPPDATA\freecell-cam\Cache" ; the compiled solver
    DeleteRegKey HKCU "${KEY}"
SectionEnd
