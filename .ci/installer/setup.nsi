; Installs for one user, with no administrator's rights and no network. /S is silent, and /D=FOLDER chooses the place.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
!include MUI2.nsh

!define NAME "Model Playground"
!define CLASSES "Software\Classes"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\ModelPlayground"
!define PYTHON "$INSTDIR\runtime\pythonw.exe"
; -I keeps any other Python's settings and packages out.
!define ARGUMENTS "-I -m playground --no-terminal"

Name "${NAME}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
BrandingText "${NAME} ${VERSION}"

!define MUI_ICON "${STAGE}/icon.ico"
!define MUI_UNICON "${STAGE}/icon.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs ${NAME} for you alone. It needs no administrator and no network.$\r$\n$\r$\n$_CLICK"
!define MUI_FINISHPAGE_RUN "${PYTHON}"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${ARGUMENTS}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes ${NAME}. Your scenes, lessons, code and settings are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Only what the installer made, since the folder may hold other things.
!macro RemoveProgram
    Delete "${PYTHON}"
    ${If} ${FileExists} "${PYTHON}"
        MessageBox MB_OK|MB_ICONEXCLAMATION "${NAME} is running. Close it, and try again." /SD IDOK
        SetErrorLevel 2
        Quit
    ${EndIf}
    RMDir /r "$INSTDIR\runtime"
    RMDir /r "$INSTDIR\licences"
    Delete "$INSTDIR\icon.ico"
    Delete "$INSTDIR\playground.cmd"
!macroend

!macro AddFileType suffix kind
    WriteRegStr HKCU "${CLASSES}\${suffix}" "" "ModelPlayground.${kind}"
    WriteRegStr HKCU "${CLASSES}\ModelPlayground.${kind}" "" "${NAME} ${kind}"
    WriteRegStr HKCU "${CLASSES}\ModelPlayground.${kind}\DefaultIcon" "" "$INSTDIR\icon.ico"
    WriteRegStr HKCU "${CLASSES}\ModelPlayground.${kind}\Application" ApplicationName "${NAME}"
    WriteRegStr HKCU "${CLASSES}\ModelPlayground.${kind}\shell\open\command" "" '"${PYTHON}" ${ARGUMENTS} "%1"'
!macroend

; Another program may have taken the suffix since.
!macro RemoveFileType suffix kind
    ReadRegStr $0 HKCU "${CLASSES}\${suffix}" ""
    ${If} $0 == "ModelPlayground.${kind}"
        DeleteRegValue HKCU "${CLASSES}\${suffix}" ""
        DeleteRegKey /ifempty HKCU "${CLASSES}\${suffix}"
    ${EndIf}
    DeleteRegKey HKCU "${CLASSES}\ModelPlayground.${kind}"
!macroend

!macro AnnounceFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
    ; An earlier version's files must not mix with these.
    ${If} ${FileExists} "$INSTDIR\playground.cmd"
        !insertmacro RemoveProgram
    ${EndIf}
    SetOutPath "$INSTDIR"
    File /r "${STAGE}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut /NoWorkingDir "$SMPROGRAMS\${NAME}.lnk" "${PYTHON}" "${ARGUMENTS}" "$INSTDIR\icon.ico"
    !insertmacro AddFileType .playground scene
    !insertmacro AddFileType .lesson lesson
    !insertmacro AddFileType .course course
    !insertmacro AnnounceFileTypes
    WriteRegStr HKCU "${ENTRY}" DisplayName "${NAME}"
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\icon.ico"
    WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\${NAME}.lnk"
    !insertmacro RemoveFileType .playground scene
    !insertmacro RemoveFileType .lesson lesson
    !insertmacro RemoveFileType .course course
    !insertmacro AnnounceFileTypes
    DeleteRegKey HKCU "${ENTRY}"
SectionEnd
